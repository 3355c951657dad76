package infer

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/tabular"
)

// families hold values that nearly or wholly share a type.
var families = []string{
	`-?[0-9]{1,3}|[1-9][0-9]{0,20}`,
	`-?[1-9][0-9]{0,8}(\.[0-9]{1,8})?|0\.[0-9]{1,22}`,
	`[1-9][0-9]{0,2}([.,][0-9]{3})?|[0-9.,:/-]{1,4}|NA`,
	`[02]02[034]-(0[0-9]|1[0-3])-[0-3][0189]`,
	`2024-0[12]-(28|29)([ T][0-2][03]:[056]0:[056]0(\.[0-9]{3}|\.[0-9]{7})?(Z|\+01:00|\+99:00)?)?`,
	`[0-9]{1,2}[./,][0-9]{2}|[1-9][0-9]{1,6}\.[0-9]{2}`,
	`[012]1/[01]2/2024`,
}

var declaredTypes = []string{"", "", "", "BIGINT", "SMALLINT", "DOUBLE", "DECIMAL(9,2)", "DATE", "TIMESTAMP_S"}

func outcome(e *Evidence) string {
	columns, err := Settle([]string{"v"}, []*Evidence{e}, false)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(columns[0].Convert("v"), columns[0].Notes)
}

// TestShortcutsAndMergingChangeNothing gathers evidence one value at a time, and again in parts
// with AddPlain.
func TestShortcutsAndMergingChangeNothing(t *testing.T) {
	rules, err := NewRules(tabular.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range families {
		value := rapid.StringMatching(family)
		rapid.Check(t, func(t *rapid.T) {
			declared := rapid.SampledFrom(declaredTypes).Draw(t, "declared")
			whole := rules.Evidence(declared)
			parts := []*Evidence{rules.Evidence(declared), rules.Evidence(declared)}
			for line, text := range rapid.SliceOfN(value, 1, 8).Draw(t, "values") {
				const before = "1.0,é,-5,"
				data := slices.Grow([]byte(before+text), 32)
				whole.Add([]byte(text), int64(line))
				part := parts[rapid.IntRange(0, 1).Draw(t, "part")]
				if part.AddPlain(data, []Span{{Start: uint32(len(before)), End: uint32(len(data))}}, 1) == 0 {
					part.Add([]byte(text), int64(line))
				}
			}
			parts[0].Merge(parts[1])
			if got, want := outcome(parts[0]), outcome(whole); got != want {
				t.Fatalf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestKindOf(t *testing.T) {
	rules := &Rules{decimal: unknownMark}
	for kind, values := range map[Kind][]string{
		Text:    {"x", "1.", "1,23,4", "1e", "--1", "1 2", "0x10", "1_000", "2024-13-01", "2024-01-02 24:00:00", "24:00", "yes"},
		Code:    {"007", "-01", "00.5", "+4915112345678"},
		Number:  {"0", "-0.5", "+5", "1'234.5", "1.234.567,8", "1E-3", "Infinity"},
		Boolean: {"true", "False"},
		Date:    {"2024-02-29", "29.02.2024", "Feb 29, 2024 1:00 PM", "29FEB2024"},
		Time:    {"0:00", "23:59:59.999"},
		Missing: {" ", "NA", "null", "#N/A", "-"},
	} {
		for _, value := range values {
			if got := rules.KindOf([]byte(value)); got != kind {
				t.Errorf("%q is of kind %d, want %d", value, got, kind)
			}
		}
	}
}
