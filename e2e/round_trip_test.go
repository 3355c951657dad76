package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"penstock/internal/quote"
)

// The first value of each kind is one that no other type could hold, since a text format has only
// the values to tell a reader the type.
var valuesByType = map[string][]string{
	"BIGINT":    {"-7", "0", "42", "999999999999999", "9007199254740993", "-9223372036854775807"},
	"DOUBLE":    {"0.1", "-2.5e-7", "1234.5678", "1e21", "0.30000000000000004", "3"},
	"BOOLEAN":   {"true", "false"},
	"DATE":      {"2024-12-25", "2024-03-04", "1900-03-01", "2000-02-29", "1899-12-31"},
	"TIMESTAMP": {"2024-12-25 01:02:03", "1999-12-31 23:59:59.5", "2024-01-02 00:00:00", "2024-01-02 03:04:05.123456"},
	"VARCHAR":   {"plain text", "00731", "NA", "=1+1", "-", "a,b;c\td|e", `say "hi"`, "it's", "two\nlines", "cr\r\nlf", " padded ", "Côte d’Ivoire 🙂", `back\slash`, "_x000D_", "<&>", "true", "#1"},
}

var roundTripTypes = []string{"BIGINT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "VARCHAR"}

func randomTable(random *rand.Rand) string {
	// A key comes first, since a row with no value at all is a blank row to every reader.
	names, types := []string{"id"}, []string{""}
	for i := range 1 + random.IntN(6) {
		names = append(names, fmt.Sprint([]string{"name ", "größe_", `a"b,`, "Select"}[random.IntN(4)], i))
		types = append(types, roundTripTypes[random.IntN(len(roundTripTypes))])
	}
	var rows []string
	for row := range 2 + random.IntN(30) {
		cells := []string{fmt.Sprintf("%d::BIGINT", row+1)}
		for _, kind := range types[1:] {
			value := quote.Text(valuesByType[kind][min(row, 1)*random.IntN(len(valuesByType[kind]))])
			if row > 0 && random.IntN(6) == 0 {
				value = "NULL"
			}
			cells = append(cells, value+"::"+kind)
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	return fmt.Sprintf("FROM (VALUES %s) t(%s)", strings.Join(rows, ", "), quote.List(names, quote.Name))
}

func TestRandomTablesSurviveEveryFormat(t *testing.T) {
	exports := []string{"a.csv", "b.tsv", "c.csv.gz", "d.csv.zst", `e.csv, decimal: ",", date_format: "%d/%m/%Y", bom: true`,
		`f.csv, delimiter: "|"`, "g.json", "h.ndjson", "i.parquet", "j.xlsx"}
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			table := randomTable(rand.New(rand.NewPCG(seed, 2)))
			pipe := fmt.Sprintf("nodes:\n  - t: {sql: %q}\n", table)
			for i, export := range exports {
				pipe += fmt.Sprintf("  - file%d: {export: {file: out/%s}}\n", i, export)
			}
			p := newProject(t, map[string]string{"pipes/p.yaml": pipe})
			p.run()
			rows, types := p.rows("p"), p.types("p")
			for _, export := range exports {
				file, _, _ := strings.Cut("out/"+export, ",")
				p.equal("rows of "+file, p.rows(file), rows)
				p.equal("types of "+file, p.types(file), types)
			}
		})
	}
}

func TestEveryTypeSurvivesParquetOrSaysWhyNot(t *testing.T) {
	// The widest integers and an empty struct are refused.
	p := newProject(t, map[string]string{"pipes/p.yaml": `nodes:
  - all: {sql: 'SELECT * EXCLUDE (hugeint, uhugeint, empty_struct) FROM test_all_types()'}
  - file: {export: {file: all.parquet}}
`})
	log := fmt.Sprint(p.report("run").Log)
	before, after := strings.Split(p.ok("show", "p", "--format", "ndjson"), "\n"), strings.Split(p.ok("show", "all.parquet", "--format", "ndjson"), "\n")
	for i := range before[:3] {
		var want, got map[string]json.RawMessage
		p.must(errors.Join(json.Unmarshal([]byte(before[i]), &want), json.Unmarshal([]byte(after[i]), &got)))
		for name, value := range want {
			if string(got[name]) != string(value) && !strings.Contains(log, strconv.Quote(name)) {
				t.Errorf("%s changed from %.80s to %.80s", name, value, got[name])
			}
		}
	}
}
