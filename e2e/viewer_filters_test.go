package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/quote"
	"penstock/internal/sample"
	"penstock/internal/view"
)

// filteredTypes holds values of each type, with the awkward ones. Those marked byText are compared as text.
var filteredTypes = []struct {
	name, values string
	byText       bool
}{
	{"VARCHAR", ";  a;50%;A_b;a;aXb;it's;É", false},
	{"BOOLEAN", "false;true", false},
	{"TINYINT", "-128;-1;0;1;2;127", false},
	{"UBIGINT", "0;1;2;9007199254740993;18446744073709551614;18446744073709551615", false},
	{"HUGEINT", "-170141183460469231731687303715884105728;-1;2;170141183460469231731687303715884105726;170141183460469231731687303715884105727", false},
	{"UHUGEINT", "0;1;2;340282366920938463463374607431768211454;340282366920938463463374607431768211455", false},
	{"BIGNUM", "-3;0;2;" + strings.Repeat("9", 59) + "8;" + strings.Repeat("9", 60), false},
	{"DECIMAL(4,2)", "-99.99;-0.5;0;1.5;10;99.99", false},
	{"DECIMAL(38,38)", "-0.5;0;0.5;0.5" + strings.Repeat("0", 36) + "1;0." + strings.Repeat("9", 38), false},
	{"DECIMAL(38,2)", "-1;0;0.01;12.5;" + strings.Repeat("9", 36) + ".99", false},
	{"FLOAT", "-inf;-0.0;0.1;0.3;16777216;3.4e38;inf;nan", false},
	{"DOUBLE", "-1.7976931348623157e308;5e-324;0.3;0.30000000000000004;1234567.891;1e22;inf;-nan", false},
	{"DATE", "-infinity;0044-03-15 (BC);2024-02-29;2025-03-01;12345-01-01;infinity", false},
	{"TIMESTAMP", "0044-03-15 (BC) 12:00:00;1969-12-31 23:59:59.999999;2025-03-01 00:00:00;2025-03-01 14:30:00.5;294247-01-10 04:00:54;infinity", false},
	{"TIMESTAMP_S", "1969-12-31 23:59:59;2025-03-01 00:00:00;2025-03-01 14:30:01;9999-12-31 23:59:59;infinity", false},
	{"TIMESTAMP_MS", "1969-12-31 23:59:59.999;2025-03-01 00:00:00;2025-03-01 14:30:00.001;2025-03-01 14:30:00.002;infinity", false},
	{"TIMESTAMP_NS", "1677-09-22 00:00:00;2025-03-01 00:00:00;2025-03-01 14:30:00.000000001;2025-03-01 14:30:00.000000002;2262-04-11 23:47:16", false},
	{"TIMESTAMPTZ", "1800-01-01 00:00:00+00;2025-03-01 00:00:00+00;2025-10-26 00:30:00+00;2025-10-26 01:30:00+00;infinity", false},
	{"TIME", "00:00:00;09:30:00;09:30:00.000001;23:59:59;24:00:00", false},
	{"INTERVAL", "-14 months;0 days;1 day -01:00:00.5;9 days;10 days;1000:00:00", false},
	{"ENUM('low', 'it''s', 'high', 'b', 'a')", "a;b;high;it's;low", true},
	{"UUID", "00000000-0000-0000-0000-000000000000;7f000000-0000-0000-0000-00000000000a;ffffffff-ffff-ffff-ffff-ffffffffffff", true},
	{"INTEGER[]", "[1, NULL];[10];[9];[]", true},
	{"STRUCT(a VARCHAR)", "{a: NULL};{a: x};{a: y}", true},
	{"BLOB", `;\x00\xFF;ab`, true},
	{"JSON", `"a";[1];{"a": {"b": 1}}`, true},
}

const stockholm = "Europe/Stockholm"

// numbered is a table of the values and a NULL, under the name v.
func numbered(kind string, values ...string) string {
	return fmt.Sprintf("SELECT id, v::%s AS v FROM unnest([%s, NULL]) WITH ORDINALITY t(v, id)", kind, quote.List(values, quote.Text))
}

// passing lists the ids of the rows that a filter keeps.
func (e editor) passing(source string, filter view.Filter) string {
	e.Helper()
	var ids []string
	for _, row := range e.viewed(view.View{Source: source, Filters: []view.Filter{filter}}).Rows {
		ids = append(ids, *row[0])
	}
	return strings.Join(ids, " ")
}

func (e editor) listed(source, column string) (texts []string) {
	e.Helper()
	for _, value := range ask[sample.Values](e, "POST /api/values/list", preview.Listing{Target: viewing(view.View{Source: source}), Column: column}).Values {
		texts = append(texts, value.Text)
	}
	return texts
}

func TestEachOperatorAgreesWithPlainSQLOnEachType(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"penstock.yaml": "name: test\ntimezone: " + stockholm + "\n"})
	db := e.duckdb("SET TimeZone = '" + stockholm + "'")
	for _, kind := range filteredTypes {
		t.Run(kind.name, func(t *testing.T) {
			e, values := e.in(t), strings.Split(kind.values, ";")
			e.share("t", numbered(kind.name, values...))
			e.exec(db, "CREATE OR REPLACE TABLE t AS "+numbered(kind.name, values...))
			v := "v"
			if kind.byText {
				v = "v::VARCHAR"
			}
			// The values are named by their rows, so the right answer owes nothing to reading their text.
			text := func(id int) string { return e.scalar(db, fmt.Sprint("SELECT v FROM t WHERE id = ", id)) }
			low, high, all := text(2), text(len(values)), e.listed("t", "v")
			piece := strings.ToUpper(low[max(len(low)-2, 0):])
			spell := strings.NewReplacer("$v", v, "$low", "(SELECT "+v+" FROM t WHERE id = 2)", "$high", fmt.Sprintf("(SELECT %s FROM t WHERE id = %d)", v, len(values)))
			check := func(operator, want string, operands ...string) {
				ids := e.scalar(db, "SELECT coalesce(string_agg(id, ' ' ORDER BY id), '') FROM t WHERE "+spell.Replace(want))
				e.equal(fmt.Sprintf("%s %q", operator, operands), e.passing("t", view.Filter{Column: "v", Operator: operator, Values: operands}), ids)
			}
			for id := range values {
				check("equals", fmt.Sprint("id = ", id+1), text(id+1))
			}
			check("not_equals", "id <> 2", low)
			check("above", "$v > $low", low)
			check("at_least", "$v >= $low", low)
			check("below", "$v < $high", high)
			check("at_most", "$v <= $low", low)
			check("between", "$v >= $low AND $v <= $high", low, high)
			check("contains", "contains(upper(v::VARCHAR), "+quote.Text(piece)+")", piece)
			check("starts_with", "starts_with(v::VARCHAR, "+quote.Text(high)+")", strings.ToLower(high))
			check("in", "$v = $low OR $v = $high", low, high)
			check("not_in", "v IS NULL OR ($v <> $low AND $v <> $high)", low, high)
			check("in", "v IS NOT NULL", slices.Repeat(all, 3)...)
			check("not_in", "id <> 2", slices.Repeat([]string{low}, 9)...)
			check("is_null", "v IS NULL")
			check("is_not_null", "v IS NOT NULL")
			spread := e.viewed(view.View{Source: "t", Pivot: &view.Pivot{Columns: []string{"v"}, Function: "count"}})
			e.equal("a pivot finds each value", linesOf(spread.Rows), strings.Repeat("1|", len(values))+"1\n")
		})
	}
}

func TestAValueThatTheColumnCannotHoldIsNotRounded(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"penstock.yaml": "name: test\ntimezone: " + stockholm + "\n"})
	const times = "2025-02-28 23:59:59;2025-03-01 00:00:00;2025-03-01 14:30:00;2025-03-01 23:59:59;2025-03-02 00:00:00"
	const days = "equals 2025-03-01 = 2 3 4|not_equals 2025-03-01 = 1 5 6|at_most 2025-03-01 = 1 2 3 4|above 2025-03-01 = 5|below 2025-03-01 = 1|" +
		"at_least 2025-03-01 = 2 3 4 5|between 2025-02-28 2025-03-01 = 1 2 3 4|between 2025-03-01T14:30 2025-03-01 = 3 4|equals 2025-03-01T14:30 = 3|" +
		"in 2025-03-02 2025-03-01T14:30 = 3 5|not_in 2025-03-02 2025-03-01T14:30 = 1 2 4 6|below 9999-12-31 = 1 2 3 4 5"
	for _, c := range []struct{ kind, values, filters string }{
		{"INTEGER", "-2;-1;1;2", "above 1.5 = 4|at_least 1.5 = 4|below 1.5 = 1 2 3|at_most -1.5 = 1|equals 1.5 = |not_equals 1.5 = 1 2 3 4 5|in 1.5 2e0 = 4|between -1.5 1.5 = 2 3|between 1.2 1.7 = "},
		{"UTINYINT", "0;255", "above -1 = 1 2|at_most -0.5 = |at_least 256 = |below 1e999 = 1 2|equals 256 = |at_least -1e999 = 1 2"},
		{"DECIMAL(4,2)", "1.23;1.24;99.99", "equals 1.235 = |above 1.235 = 2 3|equals 1.2300 = 1|below 100 = 1 2 3"},
		{"ENUM('a', 'b')", "a;b", "equals c = |not_equals c = 1 2 3|in a c d e f g = 1"},
		{"VARCHAR", "50%;50x;a_b;axb;É", `contains % = 1|contains _ = 3|starts_with A_ = 3|contains é = 5|equals é = |contains \ = `},
		{"DATE", "2025-03-01;2025-03-02", "at_least 2025-03-01T14:30 = 2|below 2025-03-01T14:30 = 1|equals 2025-03-01T14:30 = |equals 2025-03-01T00:00 = 1"},
		{"TIME", "09:30:00;10:00:00", "equals 9:30 = 1|above 9:45 = 2"},
		{"TIMESTAMP", times, days},
		{"TIMESTAMP_NS", times, days},
		{"TIMESTAMP_S", times, days + "|at_least 2025-03-01T14:30:00.2 = 4 5|equals 2025-03-01T14:29:59.9 = "},
		{"TIMESTAMPTZ", times, days + "|equals 2025-03-01T13:30Z = 3|between 2025-03-01T19:00+05:30 2025-03-01T14:00Z = 3"},
	} {
		e.share("t", numbered(c.kind, strings.Split(c.values, ";")...))
		for filter := range strings.SplitSeq(c.filters, "|") {
			asked, want, _ := strings.Cut(filter, " = ")
			words := strings.Fields(asked)
			e.equal(c.kind+" "+asked, e.passing("t", view.Filter{Column: "v", Operator: words[0], Values: words[1:]}), want)
		}
	}
}

func TestAFilterKeepsTheOrderOfALargeSource(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/.keep": ""})
	db := e.duckdb(fmt.Sprintf("COPY (SELECT i AS id, hash(i) %% 20000 AS v FROM range(1000000) t(i)) TO %s (ROW_GROUP_SIZE 10000)", quote.Text(e.path("data/t.parquet"))))
	for _, length := range []int{4, 5, 6, 40} {
		var values []string
		for i := range length {
			values = append(values, strconv.Itoa(i*7))
		}
		want := e.scalar(db, fmt.Sprintf("SELECT string_agg(id, ' ' ORDER BY id) FROM (FROM %s WHERE v IN (%s) ORDER BY id LIMIT 500)", quote.Text(e.path("data/t.parquet")), strings.Join(values, ", ")))
		e.equal(fmt.Sprint(length, " values"), e.passing("t", view.Filter{Column: "v", Operator: "in", Values: values}), want)
	}
}

var hostilePieces = []string{
	"'", `"`, "\n", "\r\n", "\t", "{{", "}}", "{%", "{#", "#}", ": ", " #", " desc", " asc", " ", "%", "_", `\`, "--", "/*", "$1", "$$", ",", "[", "- ", "*", "&", "|",
	"é", "1.é", "\u00a0", "\u2028", "\ufeff", "😀", "null", "true", "007", "order", "x", ".", "~", "<<", "?", "`", "%s",
}

func hostile(random *rand.Rand, taken ...string) string {
	for {
		text := ""
		for range 1 + random.IntN(3) {
			text += hostilePieces[random.IntN(len(hostilePieces))]
		}
		if strings.TrimSpace(text) != "" && !slices.Contains(taken, text) {
			return text
		}
	}
}

func TestTextStaysTextInAView(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/.keep": ""})
	db := e.duckdb()
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 7))
		var texts []string
		for range 6 {
			texts = append(texts, hostile(random, texts...))
		}
		label, kind, field, one, other, param := texts[0], texts[1], texts[2], texts[3], texts[4], texts[5]
		e.exec(db, fmt.Sprintf("COPY (FROM (VALUES (1, %[1]s, %[1]s), (2, %[2]s, %[1]s), (3, %[1]s || chr(0), %[2]s)) t(id, %s, %s)) TO %s",
			quote.Text(one), quote.Text(other), quote.Name(label), quote.Name(kind), quote.Text(e.path("data/t.parquet"))))
		e.write("pipes/with.yaml", "params: [{name: p}]\nnodes:\n  - n: {sql: 'SELECT *, {{ p }} AS p FROM t'}\nshare: with\n")
		v := view.View{
			Source: "with", Params: map[string][]string{"p": {param}}, Fields: []view.Field{{Name: field, Expression: "id * 10"}},
			Filters: []view.Filter{{Column: label, Operator: "in", Values: []string{one + "\x00", other, param, kind, field}}, {Column: "p", Operator: "contains", Values: []string{param}}},
			Sort:    []sample.Order{{Column: field, Descending: true}, {Column: label}},
		}
		e.equal(fmt.Sprintf("the rows of %q", texts), e.table(v), strings.Join([]string{"id", label, kind, "p", field}, "|")+"\n"+
			strings.Join([]string{"3", one + "\x00", other, param, "30\n2", other, one, param, "20\n"}, "|"))

		v.Filters = []view.Filter{{Column: kind, Operator: "equals", Values: []string{one}}}
		v.Pivot = &view.Pivot{Rows: []string{label}, Columns: []string{kind}, Values: []string{field}, Function: "sum"}
		v.Sort = []sample.Order{{Column: one, Descending: true}}
		e.equal(fmt.Sprintf("the pivot of %q", texts), e.table(v), label+"|"+one+"\n"+other+"|20\n"+one+"|10\n")
	}
}
