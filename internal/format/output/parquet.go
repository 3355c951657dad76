package output

import (
	"fmt"
	"regexp"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// lossyInParquet matches quoted text, which stays, or a type that DuckDB would write inexactly:
// huge integers as floats, intervals without microseconds, and times without their offset. A type
// is followed by punctuation or the end, which a struct field's name never is.
var lossyInParquet = regexp.MustCompile(`"[^"]*"|'[^']*'|\b(U?HUGEINT|INTERVAL|TIME WITH TIME ZONE|BIGNUM|BIT)([,)\[]|$)`)

var reshapedInParquet = regexp.MustCompile(`\b(UNION|TUPLE)\(`)

func exactInParquet(column tabular.Column) (expression, note string) {
	written := lossyInParquet.ReplaceAllStringFunc(column.Type, func(match string) string {
		parts := lossyInParquet.FindStringSubmatch(match)
		switch {
		case parts[1] == "":
			return match
		case strings.HasSuffix(parts[1], "HUGEINT"):
			return "DECIMAL(38,0)" + parts[2] // the cast fails past 38 digits, rather than round
		}
		note = fmt.Sprintf("column %q: Parquet cannot hold %s exactly, so it is written as text", column.Name, parts[1])
		return "VARCHAR" + parts[2]
	})
	if note == "" && reshapedInParquet.MatchString(column.Type) {
		note = fmt.Sprintf("column %q: Parquet has no unions or tuples, so it holds structs instead", column.Name)
	}
	if written == column.Type {
		return "", note
	}
	return "CAST(" + quote.Name(column.Name) + " AS " + written + ")", note
}
