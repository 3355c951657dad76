package output

import (
	"io"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// SelectLines is a query that gives each row as the text that COPY would write for it, which spares a few rows
// the cost of a file. It is empty unless the format is a kind of JSON.
func (f Format) SelectLines(table string, columns []tabular.Column) string {
	if f.Name != "json" && f.Name != "ndjson" {
		return ""
	}
	if rows, _ := f.Select(table, columns); rows != "SELECT * FROM "+table {
		table = "(" + rows + ")"
	}
	alias := "row"
	for tabular.Has(columns, alias) {
		alias += "_"
	}
	return "SELECT CAST(to_json(" + quote.Name(alias) + ") AS VARCHAR) FROM " + table + " AS " + quote.Name(alias)
}

// FinishLines writes what Finish would, from the rows of SelectLines.
func (f Format) FinishLines(to io.Writer, lines []string) (err error) {
	var text string
	if f.Name == "json" {
		text = "[\n\t" + strings.Join(lines, ",\n\t") + "\n]\n"
	} else if len(lines) > 0 {
		text = strings.Join(lines, "\n") + "\n"
	}
	if strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") {
		_, err = quoteNonFinite(to, strings.NewReader(text))
	} else {
		_, err = io.WriteString(to, text)
	}
	return err
}
