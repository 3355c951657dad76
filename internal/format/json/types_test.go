package json

import (
	"fmt"
	"strings"
	"testing"

	"penstock/internal/tabular"
)

// column makes a line for each value of the key a.
func column(values ...string) []string {
	return one(`{"a":` + strings.Join(values, "}\n{\"a\":") + "}\n")
}

func objectWithKeys(from, to int) string {
	var members []string
	for i := from; i < to; i++ {
		members = append(members, fmt.Sprintf(`"k%d":%[1]d`, i))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestScalars(t *testing.T) {
	dayFirst := tabular.Options{DateFormat: "%d/%m/%Y"}
	run(t, []example{
		{name: "late fraction", texts: one(strings.Repeat("{\"a\":1}\n", 30_000) + `{"a":1.5}`), outcome: outcome{columns: "a DOUBLE", rows: "…1.0 / 1.5"}},
		{name: "long integer", texts: column("12345678901234567890"), outcome: outcome{columns: "a HUGEINT", rows: "12345678901234567890"}},
		{name: "long fraction", texts: column("0.12345678901234567891"), outcome: outcome{"a DECIMAL(38,20)", "0.12345678901234567891", "", "0"}},
		{name: "long integer and fraction", texts: column("9007199254740993", "0.1"), outcome: outcome{columns: "a DECIMAL(38,1)", rows: "9007199254740993.0 / 0.1"}},
		{name: "no number type", texts: column("1.10", "1e400"), outcome: outcome{"a VARCHAR", "1.10 / 1e400", "warning 0:2 …1e400", "0"}},
		{name: "floats of Python", texts: column("NaN", "-Infinity", "0.30000000000000004"), outcome: outcome{columns: "a DOUBLE", rows: "nan / -inf / 0.30000000000000004"}},
		{name: "strings", texts: column(`"00731"`, `"12"`, `"NA"`, `""`, `" true"`), outcome: outcome{columns: "a VARCHAR", rows: "00731 / 12 / NA /  /  true"}},
		{name: "escapes", texts: column(`"\ud83d\ude00\t\/\u0000"`), outcome: outcome{columns: "a VARCHAR", rows: "😀\t/\x00"}},
		{name: "half a pair", texts: column(`"a"`, `"\ud83d"`), outcome: outcome{"a VARCHAR", "a / \ufffd", "warning 0:2 …surrogate", "0"}},
		{name: "only null", texts: column("null"), outcome: outcome{columns: "a VARCHAR", rows: "∅"}},
		{name: "dates", texts: column(`"2024-02-29"`, "null"), outcome: outcome{columns: "a DATE", rows: "2024-02-29 / ∅"}},
		{name: "dates and times", texts: column(`"2024-02-29"`, `"2024-02-29T10:00:00.5"`), outcome: outcome{columns: "a TIMESTAMP", rows: "2024-02-29 00:00:00 / 2024-02-29 10:00:00.5"}},
		{name: "zones", texts: column(`"2024-01-01T12:00:00Z"`, `"2024-01-01T12:00:00"`), outcome: outcome{"a TIMESTAMPTZ", "2024-01-01 13:00:00+01 / 2024-01-01 12:00:00+01", "warning 0:2", ""}},
		{name: "nanoseconds", texts: column(`"2024-01-01T12:00:00.123456789"`), outcome: outcome{"a VARCHAR", "2024-01-01T12:00:00.123456789", "TIMESTAMP_NS", ""}},
		{name: "a blank among dates", texts: column(`"2024-01-01"`, `"2024-01-02"`, `""`), outcome: outcome{"a VARCHAR", "2024-01-01 / 2024-01-02 / ", "warning 0:3 …`columns`", ""}},
		{name: "no such day", texts: column(`"2024-01-01"`, `"2024-01-02"`, `"2024-02-30"`), outcome: outcome{"a VARCHAR", "…2024-02-30", "warning 0:3 …declare VARCHAR", ""}},
		{name: "other dates", texts: column(`"25/12/2024"`), outcome: outcome{"a VARCHAR", "25/12/2024", "warning 0:1 …`date_format`", ""}},
		{name: "date_format", file: ".jsonl", texts: one(`{"a":"03/04/2024","n":"12","item":[{"d":"05/06/2024"},null]}`), options: dayFirst,
			outcome: outcome{columns: `a DATE, n VARCHAR, item STRUCT("d" DATE)[]`, rows: "2024-04-03|12|[{'d': 2024-06-05}, NULL]"}},
		{name: "against date_format", texts: column(`"03/04/2024"`, `"03/04/2024"`, `"soon"`), options: dayFirst, outcome: outcome{"a VARCHAR", "…soon", "warning 0:3", ""}},
		{name: "amounts with date_format", texts: column(`"$5"`), options: dayFirst, outcome: outcome{columns: "a VARCHAR", rows: "$5"}},
		{name: "mixed", texts: column("1", "2.50", `"n/a"`, "true"), outcome: outcome{"a VARCHAR", "1 / 2.50 / n/a / true", `warning 0:3 …"n/a" is not a number`, "0"}},
		{name: "mixed and nested", texts: column(`"x"`, `"1"`, `{"b":[1]}`), outcome: outcome{"a JSON", `"x" / "1" / {"b":[1]}`, "warning 0:3", ""}},
		{name: "digits inside JSON", texts: column(`"x"`, `[0.12345678901234567891]`), outcome: outcome{"a JSON", `"x" / [0.12345678901234567891]`, "warning 0:2", "0"}},
	})
}

func TestKeys(t *testing.T) {
	early := strings.Repeat(`{"a":{"x":1}},`, 30_000)
	var sparse []string
	for i := range 3000 {
		sparse = append(sparse, objectWithKeys(i, i+1))
	}
	deep := strings.Repeat("[", 100) + strings.Repeat("]", 100)
	run(t, []example{
		{name: "late", texts: one("[" + early + `{"a":{"y":[true]},"b":2}]`),
			outcome: outcome{columns: `a STRUCT("x" BIGINT, "y" BOOLEAN[]), b BIGINT`, rows: "…{'x': NULL, 'y': [true]}|2"}},
		{name: "two cases in an object", texts: one(`{"e":1,"E":2} {"E":3}`), outcome: outcome{"e BIGINT, E_2 BIGINT", "1|2 / ∅|3", `note 0:1 …"E_2"`, "0"}},
		{name: "two cases apart", texts: column(`{"id":1}`, `{"ID":2}`), outcome: outcome{`a STRUCT("id" BIGINT)`, "{'id': 1} / {'id': 2}", `note 0:2 …"a.id"`, "0"}},
		{name: "repeated", texts: one(`{"a":1,"a":"x","a_2":3}`), outcome: outcome{"a BIGINT, a_3 VARCHAR, a_2 BIGINT", "1|x|3", `"a_3"`, "0"}},
		{name: "empty", texts: one(`{"a":1,"":2}`), outcome: outcome{"a BIGINT, column2 BIGINT", "1|2", `"column2"`, "0"}},
		{name: "odd", texts: one(`{"a.b":1,"it's \"x\"":2,"file_index":3}`), outcome: outcome{columns: `a.b BIGINT, it's "x" BIGINT, file_index BIGINT`, rows: "1|2|3"}},
		{name: "filename", texts: one(`{"FileName":"x","record":"2024-01-01"}`), outcome: outcome{columns: "FileName VARCHAR, record DATE", rows: "x|2024-01-01"}},
		{name: "map", texts: column(sparse...), outcome: outcome{"a MAP(VARCHAR, BIGINT)", "…{k2999=2999}", "note 0:1 …MAP", ""}},
		{name: "map with a key twice", texts: column(append(sparse, `{"x":1,"x":2}`)...), outcome: outcome{"a JSON", `…{"x":1,"x":2}`, "note 0:3001", ""}},
		{name: "the record is a map", texts: one(objectWithKeys(0, 20_000)), outcome: outcome{"value MAP(VARCHAR, BIGINT)", "…k19999=19999}", "MAP", ""}},
		{name: "each record is a map", texts: one(strings.Join(sparse, "\n")), outcome: outcome{"value MAP(VARCHAR, BIGINT)", "…{k2999=2999}", "MAP", ""}},
		{name: "deep", texts: column(deep), outcome: outcome{"a JSON" + strings.Repeat("[]", maxTypeDepth), deep, "32 deep", ""}},
	})
}

func TestDeclaredTypes(t *testing.T) {
	run(t, []example{
		{name: "text", texts: column("1", `"x"`, "[1]"), options: declare("A", "VARCHAR"), outcome: outcome{columns: "a VARCHAR", rows: "1 / x / [1]"}},
		{name: "numbers in strings", texts: column(`"12"`, "3.0", `""`), options: declare("a", "INTEGER"), outcome: outcome{"a INTEGER", "12 / 3 / ∅", "note 0:3 …NULL", ""}},
		{name: "decimal", texts: column("0.1", "1e2"), options: declare("a", "DECIMAL(38,20)"), outcome: outcome{"a DECIMAL(38,20)", "0.10000000000000000000 / 100.00000000000000000000", "", "0"}},
		{name: "NaN", texts: column("NaN"), options: declare("a", "FLOAT"), outcome: outcome{columns: "a FLOAT", rows: "nan"}},
		{name: "zoned", texts: column(`"2024-01-01T00:00:00Z"`), options: declare("a", "TIMESTAMP WITH TIME ZONE"), outcome: outcome{columns: "a TIMESTAMPTZ", rows: "2024-01-01 01:00:00+01"}},
		{name: "struct", texts: column(`{"x y":[1],"b":"2"}`), options: declare("a", `STRUCT(b DECIMAL(4,1), c DATE, "X y" TINYINT[])`),
			outcome: outcome{columns: `a STRUCT(b DECIMAL(4,1), c DATE, "X y" TINYINT[])`, rows: "{'b': 2.0, 'c': NULL, 'X y': [1]}"}},
		{name: "map", texts: column(`{"k":"25/12/2024"}`, "null"), options: declare("a", "MAP(VARCHAR, DATE)"), outcome: outcome{"a MAP(VARCHAR, DATE)", "{k=2024-12-25} / ∅", "format", ""}},
		{name: "absent", texts: column("1"), options: declare("b", "DATE"), outcome: outcome{"a BIGINT, b DATE", "1|∅", `warning …"b"`, ""}},
		{name: "would round", texts: []string{`{"a":1}`, column("1", "1.5")[0]}, options: declare("a", "INTEGER"), fault: "1:2 …1.5…`columns`"},
		{name: "would round inside", texts: column(`{"b":[1.25]}`), options: declare("a", "STRUCT(b DECIMAL(4,1)[])"), fault: `"a.b[]"…1.25`},
		{name: "would lose digits", texts: column("9007199254740993"), options: declare("a", "DOUBLE"), fault: "9007199254740993"},
		{name: "would lose the time", texts: column(`"2024-01-01T10:00:00"`), options: declare("a", "DATE"), fault: "10:00"},
		{name: "would lose a key", texts: column(`{"b":1}`, `{"c":1}`), options: declare("a", "STRUCT(b BIGINT)"), fault: `0:2 …"c"`},
		{name: "not a number", texts: column("1", `"N/A"`), options: declare("a", "BIGINT"), fault: "0:2 …N/A…declare VARCHAR"},
		{name: "not a scalar", texts: column("1", "[1]"), options: declare("a", "BIGINT"), fault: "0:2 …single value"},
		{name: "two ways", texts: column(`"03/04/2024"`), options: declare("a", "DATE"), fault: "`date_format`"},
	})
}

func TestReasons(t *testing.T) {
	readings, err := Read(t.Context(), write(t, t.TempDir(), "", tabular.Options{}, column("1", "2.5")...))
	must(t, err)
	want := "[{2.5 2 every value is a number}] [{records one on each line} {encoding utf-8}]"
	if got := fmt.Sprint(readings[0].Reasons, readings[0].Facts); got != want {
		t.Errorf("got %s", got)
	}
}
