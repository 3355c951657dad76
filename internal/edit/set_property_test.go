package edit

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/node"
	"penstock/internal/spec"
)

var pieces = []string{"a", "id", "5", "007", "1.", "true", "null", "~", " ", "  ", "\n", "\n", "\t", "\r", "#", " #", ": ", ":", "-", "- ", "?", ",", "[", "}",
	"{{ x }}", "'", `"`, `\`, "|", ">", "&", "*", "!", "%", "---", "...", "<<", "é日😀", "\u00a0", "\u2028", "\x00", "round(amount, 2) + a_rather_long_name"}

func anyText(t *rapid.T, least int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), least, 4).Draw(t, "text"), "")
}

// formValue is what a form could send for a field, in its long form. It shares parts with the value before.
func formValue(t *rapid.T, f *spec.Field, old *Value, least int) Value {
	if old != nil && rapid.IntRange(0, 2).Draw(t, "keep") == 0 {
		return *old
	}
	v, was := Value{Shape: Map}, map[string]*Value{}
	if old != nil {
		for i, item := range old.Items {
			was[item.Key] = &old.Items[i]
		}
	}
	entry := func(key string, of *spec.Field, least int) {
		item := formValue(t, of, was[key], least)
		if item.Key = key; least == 0 || item.Shape == Null || item.Text != "" || len(item.Items) > 0 {
			v.Items = append(v.Items, item)
		}
	}
	switch f.Type {
	case spec.Record:
		for _, field := range f.Fields {
			if field.Required {
				entry(field.Key, &field, 0)
			} else if was[field.Key] != nil || rapid.IntRange(0, 3).Draw(t, field.Key) == 0 {
				entry(field.Key, &field, 1)
			}
		}
	case spec.Map:
		for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(append(pieces, "")), least, 3, rapid.ID).Draw(t, "keys") {
			if entry(key, f.Of, 0); f.Namesakes && rapid.Bool().Draw(t, "namesake") {
				v.Items[len(v.Items)-1] = Value{Shape: Text, Key: key, Text: key}
			}
		}
	case spec.List:
		v.Shape = List
		for i := range rapid.IntRange(least, 3).Draw(t, "items") {
			if was[""] = nil; old != nil && len(old.Items) > 0 {
				was[""] = &old.Items[(i+rapid.IntRange(0, 2).Draw(t, "shift"))%len(old.Items)]
			}
			entry("", f.Of, 0)
		}
	default:
		if f.Type == spec.Constant && rapid.IntRange(0, 5).Draw(t, "null") == 0 {
			return Value{Shape: Null}
		}
		return Value{Shape: Text, Text: anyText(t, least)}
	}
	return v
}

// sorted orders the keys of records, whose order means nothing.
func sorted(f *spec.Field, v Value) Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = sorted(fieldOf(f, v.tree().Kind, item.Key), item)
	}
	if f.Type == spec.Record {
		slices.SortFunc(v.Items, func(a, b Value) int { return cmp.Compare(a.Key, b.Key) })
	}
	return v
}

func TestABodyReadsAsItWasSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lineBreak := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line break")
		head := strings.ReplaceAll("# top\nnodes:\n  - x: {limit:  1} # x\n  # about a\n", "\n", lineBreak)
		tail := strings.ReplaceAll(rapid.SampledFrom([]string{"", "\n", "\n\n  # about z\n  - z:\n      sql: |\n        z\n"}).Draw(t, "tail"), "\n", lineBreak)
		text := head + rapid.SampledFrom([]string{"  - a:", "  - a: {limit: 1}", "  - {a: {limit: 1}}"}).Draw(t, "start") + tail
		kind := rapid.SampledFrom(node.Kinds).Draw(t, "kind")
		form := spec.RecordOf(*node.Shape.Field("description"), *node.Shape.Field("from"), kind.Needed(), *node.Shape.Field("tests"))
		var old *Value
		for range 4 {
			body := formValue(t, form, old, 0)
			edited, err := Apply(t.Context(), pipeFile, text, Edit{Op: Set, Node: "a", Body: &body}, nil)
			if err != nil {
				t.Fatalf("%v for %+v in\n%s", err, body, text)
			}
			o, _ := Read(pipeFile, edited.Text)
			if !reflect.DeepEqual(sorted(form, o.Nodes[1].Body), sorted(form, body)) || !strings.HasPrefix(edited.Text, head) || !strings.HasSuffix(edited.Text, tail) {
				t.Fatalf("%+v turned\n%s\ninto\n%s", body, text, edited.Text)
			}
			text, old = edited.Text, &body
		}
	})
}
