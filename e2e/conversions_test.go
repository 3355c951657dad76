package e2e

import (
	"fmt"
	"strings"
	"testing"

	"penstock/internal/quote"
)

const fails = "fails"

// Each conversion has a type, settings, and pairs of a value with what it becomes. The values start
// as text, unless from names another type.
var conversions = []struct {
	from, to, settings string
	pairs              []string
}{
	{to: "INTEGER", pairs: []string{"007", "7", " -5 ", "-5", "2.0", "2", "1e2", "100", "1.5", fails, "1e-2", fails, "1e-400", fails,
		"", fails, "x", fails, "0x10", fails, "2025_01", fails, "1,000", fails, "2147483648", fails, "1.00000000000000000001", fails}},
	{to: "BIGINT", pairs: []string{"9007199254740993", "9007199254740993", "12345678901234567.5e0", fails, "1.500000000000000000e+02", "150"}},
	{to: "INTEGER", settings: "round: true", pairs: []string{"1.6", "2", "-1.4", "-1", "x", fails, "0x10", fails}},
	{to: "DECIMAL(10,2)", pairs: []string{"1.500", "1.50", "1.005", fails, "1005e-3", fails, "100000000", fails}},
	{to: "DECIMAL(10,2)", settings: "round: true", pairs: []string{"1.005", "1.01"}},
	{to: "DECIMAL(10,2)", settings: `decimal: ","`, pairs: []string{"1,5", "1.50", "-1.234,56", "-1234.56", "1\u00a0234 567", "1234567.00",
		"1.234", "1234.00", "1.5", fails, "0.123", fails, "12.34,5", fails, "1,005", fails, "1,2,3", fails}},
	{to: "DOUBLE", pairs: []string{"0.1", "0.1", "9007199254740993", "9007199254740992.0", "inf", "inf", "1e400", fails, "1_0", fails}},
	{to: "FLOAT", pairs: []string{"0.1", "0.1", "16777217", fails}},
	{to: "BOOLEAN", pairs: []string{"TRUE", "true", "0", "false", "2", fails}},
	{to: "DATE", pairs: []string{"2025-01-02", "2025-01-02", "2025-01-02 00:00", "2025-01-02", "0024-03-04", "0024-03-04",
		"2025-01-02 10:30", fails, "03-04-24", fails, "2025-02-30", fails}},
	{to: "DATE", settings: "round: true", pairs: []string{"2025-01-02 23:30", "2025-01-02", "03-04-24", fails}},
	{to: "DATE", settings: `date_format: "%d-%m-%y"`, pairs: []string{"03-04-24", "2024-04-03", "2024-04-03", fails}},
	{to: "DATE", settings: `date_format: "%d/%m/%Y"`, pairs: []string{"3/4/2024", "2024-04-03", "3/4/24", fails, "4/13/2024", fails}},
	{to: "TIMESTAMP", pairs: []string{"2025-01-02T10:30", "2025-01-02 10:30:00", "2025-01-02 10:30+02", fails, "2025-01-02 10:30:00+02", fails,
		"2025-01-02 10:30:00Z", fails, "2025-01-02 10:30:00.1234567", fails}},
	{to: "TIMESTAMP", settings: `date_format: "%d/%m/%Y %H:%M%z"`, pairs: []string{"02/01/2025 10:30+02", fails}},
	{to: "TIMESTAMPTZ", pairs: []string{"2025-01-02 10:30+02", "2025-01-02 08:30:00+00", "2025-01-02 10:30:00+02", "2025-01-02 08:30:00+00"}},
	{to: "TIMESTAMPTZ", settings: `date_format: "%d/%m/%Y %H:%M%z"`, pairs: []string{"02/01/2025 10:30+02", "2025-01-02 08:30:00+00"}},
	{to: "TIME", pairs: []string{"9:30", "09:30:00", "10:30:00.25", "10:30:00.25", "10:30:00 pm", fails, "10:30:00+02", fails,
		"2025-01-02 10:30:00", fails, "10:30:00.1234567", fails}},
	{to: "TIME", settings: `date_format: "%I:%M %p"`, pairs: []string{"10:30 PM", "22:30:00"}},
	{to: "INTEGER[]", pairs: []string{"[1, NULL]", "[1, NULL]", "[1.5]", fails, "[1, x]", fails}},
	{from: "JSON", to: "STRUCT(n INTEGER, d DATE)", pairs: []string{`{"n": 1, "d": "2025-01-02"}`, "{'n': 1, 'd': 2025-01-02}",
		`{"n": 1.5, "d": null}`, fails, `{"n": 1, "d": "2025-01-02 10:30:00"}`, fails}},
	{from: "JSON", to: "INTEGER", pairs: []string{"1", "1", `"2"`, "2", "1.5", fails}},
	{from: "DECIMAL(10,3)", to: "DECIMAL(10,2)", pairs: []string{"1.5", "1.50", "1.005", fails}},
	{from: "DECIMAL(10,2)", to: "FLOAT", pairs: []string{"0.1", "0.1", "1234567.89", fails}},
	{from: "DECIMAL(10,2)", to: "VARCHAR", settings: `decimal: ","`, pairs: []string{"1.5", "1,50"}},
	{from: "DOUBLE", to: "DECIMAL(10,2)", pairs: []string{"0.30000000000000004", "0.30", "0.301", fails, "nan", fails}},
	{from: "DOUBLE", to: "BIGINT", pairs: []string{"2.9999999999999996", "3", "1.5", fails, "1000000000000000.5", fails, "1e19", fails}},
	{from: "DOUBLE", to: "FLOAT", pairs: []string{"0.1", "0.1", "16777217", fails, "1e-60", fails}},
	{from: "DOUBLE", to: "FLOAT", settings: "round: true", pairs: []string{"16777217", "16777216.0"}},
	{from: "BIGINT", to: "DOUBLE", pairs: []string{"9007199254740992", "9007199254740992.0", "9007199254740993", fails}},
	{from: "BIGINT", to: "DOUBLE", settings: "round: true", pairs: []string{"9007199254740993", "9007199254740992.0"}},
	{from: "INTEGER", to: "BOOLEAN", pairs: []string{"1", "true", "0", "false", "2", fails}},
	{from: "INTEGER", to: "BOOLEAN", settings: "round: true", pairs: []string{"2", "true"}},
	{from: "INTEGER", to: "DATE", settings: `date_format: "%Y%m%d"`, pairs: []string{"20250102", "2025-01-02", "20251302", fails}},
	{from: "TIMESTAMP", to: "DATE", pairs: []string{"2025-01-02", "2025-01-02", "2025-01-02 10:30:00", fails}},
	{from: "DATE", to: "VARCHAR", settings: `date_format: "%d.%m.%Y"`, pairs: []string{"2025-01-02", "02.01.2025"}},
}

func TestConversionsKeepTheMeaningOrFail(t *testing.T) {
	t.Parallel()
	p, nodes, want := newProject(t, nil), "", make([][]string, len(conversions))
	for i, c := range conversions {
		values := []string{"NULL"}
		want[i] = []string{"NULL|NULL"}
		for j := 0; j < len(c.pairs); j += 2 {
			if values = append(values, quote.Text(c.pairs[j])); c.pairs[j+1] != fails {
				want[i] = append(want[i], c.pairs[j]+"|"+c.pairs[j+1])
			}
		}
		value := "given"
		if c.from != "" {
			value += "::" + c.from
		}
		nodes += fmt.Sprintf("  - t%d: {sql: %q}\n", i, fmt.Sprintf("SELECT given, %s AS v FROM unnest([%s]) AS t(given)", value, strings.Join(values, ", ")))
		nodes += fmt.Sprintf("  - n%d: {cast: {columns: {v: %q}, on_error: reject, %s}}\n", i, c.to, c.settings) + exportOf(fmt.Sprint("n", i))
	}
	p.runCleanly(nodes)
	db := p.duckdb()
	for i, c := range conversions {
		if _, rows := p.exported(db, fmt.Sprint("n", i)); fmt.Sprintf("%q", rows) != fmt.Sprintf("%q", want[i]) {
			t.Errorf("%s to %s {%s} keeps\n%q, want\n%q", c.from, c.to, c.settings, rows, want[i])
		}
	}
}
