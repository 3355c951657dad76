package csv

import (
	"strings"
	"testing"

	"penstock/internal/tabular"
)

// column makes a file whose one column, v, holds the values.
func column(values ...string) string {
	var text strings.Builder
	text.WriteString("v\n")
	for _, value := range values {
		if strings.Contains(value, ",") {
			value = `"` + value + `"`
		}
		text.WriteString(value + "\n")
	}
	return text.String()
}

func after30000(usual, last string) string {
	return "v\n" + strings.Repeat(usual+"\n", 30_000) + last + "\n"
}

func TestLateValuesDecideTheType(t *testing.T) {
	checkExamples(t, []example{
		{name: "fraction", text: after30000("7", "1.5"), columns: "v DOUBLE", rows: "7.0 / … / 1.5"},
		{name: "leading zeros", text: after30000("10001", "00731"), columns: "v VARCHAR", rows: "… / 00731"},
		{name: "time", text: after30000("2024-01-02", "2024-01-02 03:04:05"), columns: "v TIMESTAMP", rows: "… / 2024-01-02 03:04:05"},
		{name: "word", text: after30000("7", "seven"), columns: "v VARCHAR", rows: "… / seven", notes: notes(`warning 30002: …"seven" is not a number…`)},
		{name: "no such day", text: after30000("2023-02-28", "2023-02-29"), columns: "v VARCHAR", rows: "…", notes: notes("warning 30002: …is not a date…")},
		{name: "day first", text: after30000("03/04/2024", "25/12/2024"), columns: "v DATE", rows: "2024-04-03 / … / 2024-12-25", notes: notes("note 2: …%d/%m/%Y")},
	})
}

func TestNumbers(t *testing.T) {
	checkExamples(t, []example{
		{name: "bigint", text: column("9223372036854775807", "-9223372036854775808", "+1"), columns: "v BIGINT", rows: "9223372036854775807 / -9223372036854775808 / 1"},
		{name: "hugeint", text: column("12345678901234567890"), columns: "v HUGEINT", rows: "12345678901234567890"},
		{name: "decimal", text: column("0.12345678901234567891"), columns: "v DECIMAL(38,20)", rows: "0.12345678901234567891"},
		{name: "integer past a double", text: column("9007199254740993", "0.5"), columns: "v DECIMAL(38,1)", rows: "9007199254740993.0 / 0.5"},
		{name: "too long for any", text: column("12345678901234567890", "0.12345678901234567891"), columns: "v VARCHAR", rows: "12345678901234567890 / 0.12345678901234567891", notes: notes("warning 2: …every digit…")},
		{name: "printed doubles", text: column("10.357019999999999", "1.000000000000000056e-01", ".5", "1E3", "-inf"), columns: "v DOUBLE", rows: "10.357019999999999 / 0.1 / 0.5 / 1000.0 / -inf"},
		{name: "past a double's range", text: column("1e999"), columns: "v VARCHAR", rows: "1e999", notes: notes("warning 2: …")},
		{name: "part number", text: column("12E3"), columns: "v DOUBLE", rows: "12000.0", notes: notes("warning 2: …if it is a code")},
		{name: "telephone", text: column("+4915112345678"), columns: "v VARCHAR", rows: "+4915112345678"},
		{name: "address", text: column("192.168.100.200"), columns: "v VARCHAR", rows: "192.168.100.200"},
		{name: "unit", text: column("$5", "$6.50"), columns: "v VARCHAR", rows: "$5 / $6.50", notes: notes("warning 2: …has a unit…")},
		{name: "padded", text: column(" 1", "−2\u00a0"), columns: "v BIGINT", rows: "1 / -2", notes: notes("note 2: …spaces…")},
		{name: "thousands", text: column("1,234.5", "12,34,567", "1 000"), columns: "v DOUBLE", rows: "1234.5 / 1234567.0 / 1000.0", notes: notes("note 2: …thousands…")},
		{name: "decimal commas", text: "a;v\nx;1.234,5\ny;2,25\n", columns: "…v DOUBLE", rows: "x|1234.5 / y|2.25", notes: notes("note 2: …thousands…", "note 2: …decimal mark…")},
		{name: "three decimals", text: column("1.234", "5.678"), columns: "v DOUBLE", rows: "1.234 / 5.678"},
		{name: "comma of either kind", text: column("1,234", "56"), columns: "v BIGINT", rows: "1234 / 56", notes: notes("warning 2: …`decimal`…", "note 2: …thousands…")},
		{name: "point of either kind", text: "a;v\nx;1.200\ny;35\n", columns: "…v BIGINT", rows: "x|1200 / y|35", notes: notes("warning 2: …`decimal`…", "note 2: …thousands…")},
		{name: "mark from another column", text: "a;v\n0,5;1.234\n", columns: "a DOUBLE, v BIGINT", rows: "0.5|1234", notes: notes("note 2: …decimal mark…", "note 2: …thousands…")},
		{name: "mark as given", text: column("1,234"), options: tabular.Options{Decimal: ","}, columns: "v DOUBLE", rows: "1.234"},
		{name: "both marks", text: column("1.5", "2,5"), columns: "v VARCHAR", rows: "1.5 / 2,5", notes: notes("warning 3: …`decimal`")},
	})
}

func TestNullsAndBooleans(t *testing.T) {
	checkExamples(t, []example{
		{name: "markers", text: "n,land\n1,NA\nNA,NO\nN/A,DE\n", columns: "n BIGINT, land VARCHAR", rows: "1|NA / ∅|NO / ∅|DE", notes: notes(`note 3: column "n": read "N/A", "NA" as NULL in 2 rows`)},
		{name: "markers in several columns", text: "a,b\n1,NA\nNA,2\n", columns: "a BIGINT, b BIGINT", rows: "1|∅ / ∅|2", notes: notes(`note 3: columns "a", "b": read "NA" as NULL in 2 fields`)},
		{name: "markers among dates", text: column("2024-01-02", `\N`), columns: "v DATE", rows: "2024-01-02 / ∅", notes: notes("note 3: …")},
		{name: "only markers", text: column("NA", "NA"), columns: "v VARCHAR", rows: "NA / NA"},
		{name: "given markers", text: "n,s\n1,?\n-99,NA\n", options: tabular.Options{Nulls: []string{"-99", "?"}}, columns: "n BIGINT, s VARCHAR", rows: "1|∅ / ∅|NA"},
		{name: "booleans", text: column("true", "FALSE"), columns: "v BOOLEAN", rows: "true / false"},
		{name: "not booleans", text: "a,b,c\nNO,T,1\nNO,F,0\n", columns: "a VARCHAR, b VARCHAR, c BIGINT", rows: "NO|T|1 / NO|F|0"},
	})
}

func TestDatesAndTimes(t *testing.T) {
	format := func(f string) tabular.Options { return tabular.Options{DateFormat: f} }
	respelled := notes("note 2: …by the format…")
	checkExamples(t, []example{
		{name: "month first", text: column("3/4/2024", "12/25/2024 1:05 PM"), columns: "v TIMESTAMP", rows: "2024-03-04 00:00:00 / 2024-12-25 13:05:00", notes: respelled},
		{name: "either order", text: column("03/04/2024", "05/06/2024"), columns: "v VARCHAR", rows: "03/04/2024 / 05/06/2024", notes: notes("warning 2: …`date_format`…")},
		{name: "both orders", text: column("25/12/2024", "12/25/2024"), columns: "v VARCHAR", rows: "…", notes: notes("warning 3: …another order…")},
		{name: "order from another column", text: "a,v\n25/12/2024,03/04/2024\n", columns: "a DATE, v DATE", rows: "2024-12-25|2024-04-03", notes: notes(`note 2: columns "a", "v": …%d/%m/%Y`, "note 2: …other columns")},
		{name: "dots", text: column("03.04.2024"), columns: "v DATE", rows: "2024-04-03", notes: notes("warning 2: …`date_format`…", "note 2: …")},
		{name: "short years", text: column("25/12/24", "1/2/2023"), columns: "v DATE", rows: "2024-12-25 / 2023-02-01", notes: notes("note 2: …", "warning 2: …two digits…")},
		{name: "names", text: column("5 Jan 2024", "March 6, 2024", "07-MAY-2024", "2024/6/8", "2024-07-09"), columns: "v DATE", rows: "2024-01-05 / 2024-03-06 / 2024-05-07 / 2024-06-08 / 2024-07-09", notes: respelled},
		{name: "versions", text: column("1.2.10", "1.3.11"), columns: "v VARCHAR", rows: "1.2.10 / 1.3.11"},
		{name: "given format", text: column("03/04/2024", "05/06/2024 10:30"), options: format("%m/%d/%Y"), columns: "v TIMESTAMP", rows: "2024-03-04 00:00:00 / 2024-05-06 10:30:00"},
		{name: "given format of digits", text: "v,n\n20240102,20240102\n20241231,7\n", options: format("%Y%m%d"), columns: "v DATE, n BIGINT", rows: "2024-01-02|20240102 / 2024-12-31|7"},
		{name: "given format, not kept to", text: column("03/04/2024", "12/25/2024"), options: format("%d/%m/%Y"), columns: "v VARCHAR", rows: "…", notes: notes("warning 3: …does not match…")},
		{name: "zones", text: column("2026-01-01T12:00:00Z", "2026-01-01 12:00:00.5+01:00"), columns: "v TIMESTAMPTZ", rows: "2026-01-01 12:00:00+00 / 2026-01-01 11:00:00.5+00"},
		{name: "other zones", text: column("2026-01-01T12:00Z", "2026-01-01 12:00:00.25 -0130", "Thu, 01 Jan 2026 12:00:00 GMT"), columns: "v TIMESTAMPTZ", rows: "2026-01-01 12:00:00+00 / 2026-01-01 13:30:00.25+00 / 2026-01-01 12:00:00+00", notes: respelled},
		{name: "some zones", text: column("2026-01-01T12:00:00+02", "2026-01-01 12:00:00"), columns: "v TIMESTAMPTZ", rows: "2026-01-01 10:00:00+00 / 2026-01-01 12:00:00+00", notes: notes("warning 3: …no time zone…")},
		{name: "seven digits", text: column("2026-01-01 12:00:00.1234560"), columns: "v TIMESTAMP", rows: "2026-01-01 12:00:00.123456"},
		{name: "nanoseconds", text: column("2026-01-01 12:00:00.123456789"), columns: "v VARCHAR", rows: "…789", notes: notes("warning 2: …TIMESTAMP_NS…")},
		{name: "times", text: column("09:30", "23:59:59.5"), columns: "v TIME", rows: "09:30:00 / 23:59:59.5"},
		{name: "short times", text: column("9:30", "10:15", "8:00"), columns: "v TIME", rows: "09:30:00 / 10:15:00 / 08:00:00"},
		{name: "half days", text: column("12:30 AM", "1:05:06 pm"), columns: "v TIME", rows: "00:30:00 / 13:05:06", notes: respelled},
	})
}

func TestDeclaredTypes(t *testing.T) {
	var examples []example
	for _, c := range []struct{ columnType, fits, shown, misfit string }{
		{"VARCHAR", "1.50", "1.50", ""},
		{"INTEGER", "007", "7", "1.5"},
		{"int", "2.0", "2", "2147483648"},
		{"BIGINT", "1e3", "1000", "x"},
		{"UTINYINT", "255", "255", "-1"},
		{"DECIMAL(5, 2)", "-123.450", "-123.45", "1.005"},
		{"NUMERIC(3)", "999", "999", "1000"},
		{"DOUBLE", "0.1", "0.1", "9007199254740993"},
		{"FLOAT", "0.1", "0.1", "16777217"},
		{"BOOLEAN", "Yes", "true", "2"},
		{"BOOLEAN", "n", "false", ""},
		{"DATE", "2024-01-02 00:00:00", "2024-01-02", "2024-01-02 10:00:00"},
		{"TIMESTAMP", "2024-01-02", "2024-01-02 00:00:00", "2024-01-02 10:00:00+01"},
		{"TIMESTAMP_S", "2024-01-02 10:00:01.0", "2024-01-02 10:00:01", "2024-01-02 10:00:01.5"},
		{"TIMESTAMP_NS", "2024-01-02 10:00:00.123456789", "2024-01-02 10:00:00.123456789", "9999-12-31 00:00:00.000000000"},
		{"TIMESTAMP WITH TIME ZONE", "2024-01-02 10:00:00+01", "2024-01-02 09:00:00+00", "10:00:00"},
		{"TIME", "10:00", "10:00:00", "2024-01-02 10:00:00"},
		{"UUID", "00000000-0000-0000-0000-00000000000a", "00000000-0000-0000-0000-00000000000a", ""},
	} {
		options := declare("V", c.columnType)
		examples = append(examples, example{name: c.columnType, text: column(c.fits), options: options, columns: "v " + c.columnType, rows: c.shown})
		if c.misfit != "" {
			examples = append(examples, example{
				name: c.columnType + " refuses " + c.misfit, text: column(c.fits, c.fits, c.misfit), options: options,
				fault: `line 4: column "v" is declared ` + c.columnType + `, but "` + c.misfit + "\"…`columns`…",
			})
		}
	}
	checkExamples(t, append(examples, example{
		name: "DATE in either order", text: column("03/04/2024"), options: declare("v", "DATE"), fault: "line 2: …`date_format`…",
	}))
}
