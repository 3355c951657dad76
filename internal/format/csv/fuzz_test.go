package csv

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"penstock/internal/tabular"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		clean,
		"sep=;\r\nTitle\r\n\r\na;b;\r\n1.234,5;\"x\r\n\"\"y\";\r\n;;\r\nTotal;NA;\r\n",
		"\ufeff\"a\",\"b\"\n\"\",\"25/12/2024 1:05 PM\"\n\" 1e3\",\"5 Jan 2024\"\n",
		"a\tb\n2024-01-02T03:04:05.6+01:00\t\"x\" y\n2024-01-02\t10:00\n",
		"a, b\r1, 'x'\r# c\r2, 5\"\r",
		"v\n12345678901234567890\n-0.5\n\n1 000\n",
		"a|b|c\ntrue|09:30|\"\\\"\"\nfalse|1:02:03.5\n",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) { checkAgreement(t, dir, text, tabular.Options{}) })
}

func TestJumbledSyntax(t *testing.T) {
	tokens := rapid.SampledFrom([]string{
		",", ",", ",", "\n", "\n", "\n", "\r\n", "\r", ";", "\t", " ", `"`, `""`, `"x"`, "\"\n\"", `","`, "'", `\`, "#",
		"a", "b", "1", "2.5", "NA", "\ufeff", "a,b\n", "1,2\n", "1,2\r\n", "\x1f",
	})
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		checkAgreement(t, dir, strings.Join(rapid.SliceOfN(tokens, 2, 24).Draw(t, "tokens"), ""), tabular.Options{})
	})
}

func TestJumbledValues(t *testing.T) {
	const clock = `[012]?[0-9]:[0-5]0(:[0-5]1(\.[0-9]{1,7}0{0,2})?)?( ?[AP]M)?(Z| UTC| ?[+-][01][0-9](:?30)?)?`
	families := []string{
		`[-+−]?[0-9]{0,3}([,. '][0-9]{3}){0,2}([.,][0-9]{1,22})?([eE][-+]?[0-9]{1,2})?`,
		`-?[1-9][0-9]{14,38}|[-+]?[iI]nf(inity)?|NaN| 1 |0`,
		`([0-2]0[0-9]{2}[-/.][01]?[1-2][-/.][0-2]?[1-9]|[0-2]?[1-9][-/.][01]?[1-2][-/.](20)?[0-9]{2})(( |T|, )` + clock + `)?`,
		`2024-0?1-0?2([ T]` + clock + `)?`,
		`((Mon|Friday), )?([0-2]?[1-9][ -]?(Jan|may|June)[ -]?|(Jan|May|JUNE) [12]?[1-9],? )(20)?24( ` + clock + `)?`,
		clock,
	}
	types := []string{"", "", "", "", "INTEGER", "HUGEINT", "DECIMAL(38,10)", "FLOAT", "DOUBLE", "DATE", "TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMPTZ", "TIME", "TIME_NS"}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(rapid.SampledFrom(families).Draw(t, "family")), 1, 2).Draw(t, "values")
		options := tabular.Options{HeaderRow: 1, DateFormat: rapid.SampledFrom([]string{"", "", "", "%m/%d/%y", "%Y-%m-%d %H:%M"}).Draw(t, "format")}
		if declared := rapid.SampledFrom(types).Draw(t, "type"); declared != "" {
			options.Types = declare("v", declared).Types
		}
		checkAgreement(t, dir, column(values...), options)
	})
}

// checkAgreement checks that DuckDB reads whatever ReadAll accepts, and finds the same values in the
// file as in the clean copy that UTF-16 forces.
func checkAgreement(t tester, dir, text string, options tabular.Options) {
	t.Helper()
	in := write(t, dir, "data.csv", text, options)
	reading, err := read(t.Context(), in, tinyChunks)
	if _, ok := errors.AsType[*tabular.Error](err); ok {
		return
	}
	must(t, err)
	checkPinned(t, in, reading)
	rows := rowsOf(t, in, reading)
	if reading.Copied || !strings.Contains(reading.Arguments, "compression = 'none'") {
		return
	}
	in = write(t, dir, "wide.csv", utf16(strings.TrimPrefix(text, "\ufeff"), unicode.BigEndian, unicode.UseBOM), options)
	copied, err := readOne(t.Context(), in)
	must(t, err)
	if fromCopy := rowsOf(t, in, copied); !reflect.DeepEqual(rows, fromCopy) {
		t.Fatalf("%q gives %q, and its copy %q", text, rows, fromCopy)
	}
}
