package present

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"penstock/internal/diag"
	"penstock/internal/sample"
)

// disk is a project's files, and applies the changes that it is given.
type disk struct {
	fstest.MapFS
	t *testing.T
}

// newDisk takes pairs of path and text.
func newDisk(t *testing.T, files ...string) disk {
	d := disk{fstest.MapFS{}, t}
	for pair := range slices.Chunk(files, 2) {
		d.MapFS[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return d
}

func (d disk) apply(changes []Change, err error) {
	d.t.Helper()
	must(d.t, err)
	for _, change := range changes {
		if d.MapFS[change.Path] = (&fstest.MapFile{Data: []byte(change.Text)}); change.Empty {
			delete(d.MapFS, change.Path)
		}
	}
}

// text is empty for a file that is absent.
func (d disk) text(path string) string {
	content, _ := d.ReadFile(path)
	return string(content)
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(diag.In(err).Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestViewsAreWrittenOneToALine(t *testing.T) {
	d := newDisk(t)
	large := sample.Sample{Rows: "first", Limit: 100, Filter: "a > 3,\n  b < 'ø'", Sort: []sample.Order{{Column: "a", Descending: true}, {Column: "b"}}}
	d.apply(SetView(d, "sales.paid", "large", &sample.Sample{Filter: "replaced"}))
	d.apply(SetView(d, "source:orders", "Zufällig", &sample.Sample{Rows: "random", Seed: 1<<63 - 1}))
	d.apply(SetView(d, "SALES.Paid", "Large", &large))
	d.apply(SetView(d, "sales.paid", "all", &sample.Sample{}))
	same(t, d.text(viewsFile), `{
  "outputs": {
    "sales.paid": {
      "all": {},
      "Large": {"rows": "first", "limit": 100, "filter": "a > 3,\n  b < 'ø'", "sort": [{"column": "a", "descending": true}, {"column": "b"}]}
    },
    "source:orders": {
      "Zufällig": {"rows": "random", "seed": 9223372036854775807}
    }
  }
}
`)
	views, err := ReadViews(d, nil)
	found, unknown := views.Find("sales.PAID", "LARGE")
	must(t, err, unknown, Check(d).Err())
	same(t, found, View{"Large", large})
	same(t, views.At("Sales.paid"), []View{{Name: "all"}, found})
	same(t, Views{}.At("sales.paid"), []View{})
	refused(t, errorOf(views.Find("sales.paid", "lagre")), `did you mean "Large"?`)
	refused(t, errorOf(views.Find("sales.paid", "something")), "choose from all, Large")
	refused(t, errorOf(views.Find("sales.other", "all")), "it has no views")

	for _, view := range [][2]string{{"sales.paid", "ALL"}, {"sales.paid", "large"}, {"source:Orders", "ZUFÄLLIG"}} {
		d.apply(SetView(d, view[0], view[1], nil))
	}
	same(t, len(d.MapFS), 0)
	changes, err := SetView(d, "sales.paid", "all", nil)
	must(t, err)
	same(t, len(changes), 0)
}

func TestDescriptionsKeepWhatIsNotUnderstood(t *testing.T) {
	d := newDisk(t, documentationFile, "\ufeff{\"outputs\": {\"a.b\": {\"owner\": [1e999,\r\n 12345678901234567890], \"columns\": {\"ID\": \"old\", \"n\": 5}}}, \"\\ud800\": null}\r\n")
	d.apply(SetDescription(d, "A.B", "id", "In €"))
	d.apply(SetDescription(d, "a.b", "", "Two\nlines"))
	same(t, d.text(documentationFile), strings.ReplaceAll(`{
  "outputs": {
    "a.b": {
      "columns": {
        "id": "In €",
        "n": 5
      },
      "description": "Two\nlines",
      "owner": [1e999,
 12345678901234567890]
    }
  },
  "\ud800": null
}
`, "\n", "\r\n"))
	manual, err := ReadDocumentation(d, nil)
	must(t, err)
	same(t, manual.At("a.B"), Documentation{"Two\nlines", map[string]string{"id": "In €"}})
	same(t, manual.At("a.b").Of("Id"), "In €")
}

func TestKeysThatAMergeRepeatedAreAllRead(t *testing.T) {
	d := newDisk(t, viewsFile, `{"outputs": {"a.b": {"x": {"seed": 1}, "y": {}}, "A.b": {"X": {"seed": 2}, "bad": {"fliter": "no"}}}}`)
	for range 2 {
		views, err := ReadViews(d, nil)
		must(t, err)
		same(t, views.At("a.b"), []View{{"X", sample.Sample{Seed: 2}}, {Name: "y"}})
		refused(t, errorOf(views.Find("a.b", "bad")), `did you mean "filter"?`)
		d.apply(SetView(d, "a.c", "other", &sample.Sample{}))
	}
	d.apply(SetView(d, "a.b", "x", nil))
	same(t, strings.Contains(d.text(viewsFile), "seed"), false)
}

func TestCheck(t *testing.T) {
	for _, c := range [][3]string{
		{viewsFile, "{\r\n \"é\" 1}", `views.json:2:6: invalid JSON`},
		{viewsFile, "{", `views.json:1:1: invalid JSON`},
		{viewsFile, "{}\n{}", `views.json:2:1: invalid JSON`},
		{chartsFile, "{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}", `charts.json:2:1: the file holds a merge conflict`},
		{viewsFile, "{\n\"\xe6\": 1}", `views.json:2:2: the file is not UTF-8`},
		{viewsFile, "[]", `views.json:1:1: expected an object`},
		{viewsFile, strings.Repeat(" ", maxSize+1), "limit of 16 MiB"},
		{chartsFile, `{"output": {}}`, `did you mean "outputs"?`},
		{chartsFile, `{"outputs": {"a.b": {}, "A.B": {}}}`, `1:25: the key "A.B" is repeated`},
		{viewsFile, `{"outputs": {"a.b": {"v": null}}}`, `1:27: "v" must be an object`},
		{viewsFile, `{"outputs": {"a.b": {"v": {"limit": 1.5}}}}`, `1:37: "limit" must be a whole number`},
		{viewsFile, `{"outputs": {"a.b": {"v": {"sort": "a"}}}}`, `1:36: "sort" must be a list`},
		{viewsFile, `{"outputs": {"a.b": {"v": {"sort": [{"desc": true}]}}}}`, `did you mean "descending"?`},
		{viewsFile, `{"outputs": {"a.b": {"v": {"rows": "frist"}}}}`, `1:22: view "v": `},
		{viewsFile, `{"outputs": {"a.b": {" ": {}}}}`, `needs a name`},
		{documentationFile, `{"outputs": {"a.b": {"columns": {"n": 5}}}}`, `1:39: "n" must be text`},
	} {
		problems := Check(newDisk(t, c[0], c[1]))
		refused(t, problems, c[2])
		same(t, len(problems), 1)
	}
	must(t, Check(newDisk(t, viewsFile, "\n", chartsFile, `{"outputs": {"nothing": {}}}`)).Err())
}

func TestRefusals(t *testing.T) {
	d, all := newDisk(t), &sample.Sample{}
	refused(t, errorOf(SetView(d, "sales", "v", all)), "not the address")
	refused(t, errorOf(SetView(d, "a.b", "two\nlines", all)), "line break")
	refused(t, errorOf(SetView(d, "a.b", strings.Repeat("é", maxTitle+1), all)), "200 characters")
	refused(t, errorOf(SetView(d, "a.b", "v", &sample.Sample{Rows: "some"})), "some")
	refused(t, errorOf(SetView(d, "a.b", "v", &sample.Sample{Filter: strings.Repeat("1", maxSize)})), "16 MiB")
	refused(t, errorOf(SetDescription(d, "a.b", "", strings.Repeat("é", maxDescription+1))), "20,000 characters")
	refused(t, errorOf(SetDescription(d, "a.b", "", "\xe6")), "UTF-8")
	for _, broken := range []string{"\n{,}", "\n[]", "{\"outputs\":\n[]}", "{\"outputs\": {\"a.b\":\n5}}"} {
		refused(t, errorOf(SetView(newDisk(t, viewsFile, broken), "a.b", "v", all)), "views.json:2:")
	}
}
