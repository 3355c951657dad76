package node

import (
	"math/big"
	"regexp"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "rows", Type: spec.Count, Doc: "Exactly so many rows, or all if there are fewer."},
			spec.Field{Key: "percent", Type: spec.Number, Doc: "Each row's chance, from 0 to 100."},
			spec.Field{Key: "seed", Type: spec.Count, Default: "1", Doc: "Another seed gives another sample."},
		).WithOneOf("rows", "percent").
			Under("sample", "Picks rows at random. The same rows and seed give the same sample, in whatever order the rows arrive."),
		Example: "sample: {rows: 1000, seed: 7}",
		recipe: func(n *Node) Recipe {
			if percent := n.Get("percent"); percent.Float() < 0 || percent.Float() > 100 {
				n.errorf(percent.Text, "\"percent\" must be from 0 to 100")
			}
			recipe := only(func(b *Builder) diag.Text { return sampleRows(n, b) })
			recipe.Reduces, recipe.Order = n.Get("rows").Given, KeepsIfSorted
			return recipe
		},
	})
}

// Share is the condition that holds for a percentage of all hashes.
func Share(hash string, percent float64) string {
	bound, _ := new(big.Float).SetMantExp(big.NewFloat(percent/100), 64).Int(nil)
	return hash + " < " + bound.String()
}

// hashable is text for the types in which the engine gives unequal values one hash, such as 0 and -1 as HUGEINT.
func hashable(c column) diag.Text {
	if c.IsText() || c.IsFloat() || slices.Contains([]string{"BOOLEAN", "INTEGER", "BIGINT", "DATE", "TIMESTAMP"}, c.Type) || narrowDecimal.MatchString(c.Type) {
		return c.sql
	}
	return sql(c.sql, "CAST(%s AS VARCHAR)", c.sql)
}

var narrowDecimal = regexp.MustCompile(`^DECIMAL\((\d|1[0-8]),\d+\)$`)

// sampleRows draws by a hash of each row's values, since the order of rows is not fixed. Equal rows
// are numbered, so that each has a chance of its own.
func sampleRows(n *Node, b *Builder) diag.Text {
	t := b.input().keepingOrder()
	content := b.sql("hash(%s)", each(t.all(), hashable)).Value
	draw := "hash(hash(" + content + ", row_number() OVER (PARTITION BY " + content + "), " + n.Get("seed").Text.Value + "))"
	if !n.Get("rows").Given {
		return b.sql("SELECT %s FROM %s\nQUALIFY %s%s", t.star(), t.from(), Share(draw, n.Get("percent").Float()), t.inOrder())
	}
	picked := b.sql("SELECT * FROM %s\nORDER BY %s\nLIMIT %s", t.from(), draw, n.Get("rows").Text)
	if !t.Sorted {
		return picked
	}
	return b.sql("SELECT %s FROM (%s) AS %s%s", t.star(), picked, quote.Name(t.Alias), t.inOrder())
}
