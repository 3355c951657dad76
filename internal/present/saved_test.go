package present

import (
	"strings"
	"testing"

	"penstock/internal/sample"
	"penstock/internal/view"
)

var ofOrders = &view.View{Source: "orders"}

func (d disk) saved() []Saved {
	d.t.Helper()
	saved, err := ReadSaved(d)
	must(d.t, err)
	return saved
}

// shelved gives each saved view as FOLDER|NAME|SOURCE.
func (d disk) shelved() (lines []string) {
	d.t.Helper()
	for _, saved := range d.saved() {
		lines = append(lines, saved.Folder+"|"+saved.Name+"|"+saved.View.Source)
	}
	return lines
}

func TestSavedViewsLieInFolders(t *testing.T) {
	d := newDisk(t)
	large := view.View{Source: "ORDERS", Filters: []view.Filter{{Column: "n", Operator: "above", Values: []string{"1.50"}}}, Chart: &bars}
	d.apply(SetSaved(d, Shelf{" /Sales// EU /", " large "}, ofOrders))
	d.apply(SetSaved(d, Shelf{"sales/eu", "Large"}, &large))
	d.apply(SetSaved(d, Shelf{"sales/eu", "all"}, ofOrders))
	d.apply(SetSaved(d, Shelf{"/", "large"}, &view.View{Source: "shops"}))
	same(t, d.text(viewsFile), `{
  "folders": {
    "": {
      "large": {"source": "shops"}
    },
    "Sales/EU": {
      "all": {"source": "orders"},
      "Large": {"source": "ORDERS", "filters": [{"column": "n", "operator": "above", "values": ["1.50"]}], "chart": {"kind": "bars", "x": "shop"}}
    }
  }
}
`)
	same(t, d.shelved(), []string{"|large|shops", "Sales/EU|all|orders", "Sales/EU|Large|ORDERS"})
	same(t, d.saved()[2].View, large)
	must(t, Check(d).Err())
	for _, shelf := range []Shelf{{"", "LARGE"}, {"SALES/EU/", "all"}, {"Sales/EU", "large"}, {"absent", "too"}} {
		d.apply(SetSaved(d, shelf, nil))
	}
	same(t, len(d.MapFS), 0)
	same(t, d.saved(), []Saved{})
}

func TestANameIsKeptForItsSource(t *testing.T) {
	d := newDisk(t, viewsFile, `{"folders": {"f": {"sound": {"source": "shops"}, "broken": {"source": "shops", "pivto": 1}, "lost": {"source": 5}}}}`)
	refused(t, errorOf(SetSaved(d, Shelf{"F", "Sound"}, ofOrders)), `the name "Sound" is taken in folder "F" by a view of another source, "shops"`)
	refused(t, errorOf(SetSaved(d, Shelf{"f", "broken"}, ofOrders)), "another source")
	d.apply(SetSaved(d, Shelf{"f", "broken"}, &view.View{Source: "Shops"}))
	d.apply(SetSaved(d, Shelf{"f", "lost"}, ofOrders))
	same(t, d.shelved(), []string{"f|broken|Shops", "f|lost|orders", "f|sound|shops"})
	must(t, Check(d).Err())
}

func TestAMoveKeepsAViewAsItIsWritten(t *testing.T) {
	const odd = `{"source":"shops",  "later": [1.50]}`
	d := newDisk(t, viewsFile, `{"folders": {"a": {"odd": `+odd+`}, "b": {"taken": {"source": "shops"}}}}`)
	refused(t, errorOf(MoveSaved(d, Shelf{"a", "odd"}, Shelf{"B/", "TAKEN"})), `the name "taken" is taken in folder "B"`)
	refused(t, errorOf(MoveSaved(d, Shelf{"", "odd"}, Shelf{"c", "odd"})), `no view named "odd" at the top level`)
	refused(t, errorOf(MoveSaved(d, Shelf{"a", "odd"}, Shelf{"a", " "})), "needs a name")
	for _, c := range []struct {
		from, to Shelf
		want     string
	}{
		{Shelf{"A", "ODD"}, Shelf{"B", "even"}, "b|even|shops b|taken|shops"},
		{Shelf{"b", "even"}, Shelf{"b", "Even"}, "b|Even|shops b|taken|shops"},
		{Shelf{"b", "Even"}, Shelf{"B", "Even"}, "B|Even|shops B|taken|shops"},
		{Shelf{"B", "Even"}, Shelf{"B", "Even"}, "B|Even|shops B|taken|shops"},
		{Shelf{"B", "Even"}, Shelf{"", "taken"}, "|taken|shops B|taken|shops"},
	} {
		d.apply(MoveSaved(d, c.from, c.to))
		same(t, strings.Join(d.shelved(), " "), c.want)
		same(t, strings.Count(d.text(viewsFile), odd), 1)
	}
	same(t, strings.Contains(d.text(viewsFile), `"a"`), false)
}

func TestFoldersThatWereTypedOrMergedAreOne(t *testing.T) {
	d := newDisk(t, viewsFile, `{"folders": {"/f/": {" x ": {"source": "old"}, "y": {"source": "y"}}, "g": {"z": {"source": "z"}}, "F": {"X": {"source": "new"}}}}`)
	same(t, d.shelved(), []string{"F|X|new", "F|y|y", "g|z|z"})
	refused(t, Check(d), `the key "F" is repeated`)
	d.apply(SetSaved(d, Shelf{"g", "w"}, ofOrders))
	same(t, d.shelved(), []string{"F|X|new", "F|y|y", "g|w|orders", "g|z|z"})
	d.apply(MoveSaved(d, Shelf{"f", "x"}, Shelf{"h", "x"}))
	same(t, d.shelved(), []string{"f|y|y", "g|w|orders", "g|z|z", "h|x|new"})
}

func TestABrokenViewIsListedAndReported(t *testing.T) {
	for settings, want := range map[string]string{
		`"pivto": {}`:                     `views.json:2:22: unknown key "pivto"; did you mean "pivot"?`,
		`"chart": {"top": 1.5}`:           `views.json:2:39: "top" must be a whole number`,
		`"filters": [{"values": [null]}]`: `views.json:2:46: expected text`,
		`"filters": [{"column": "n", "operator": "abov", "values": ["1"]}]`: `views.json:2:1: view "v": `,
	} {
		d := newDisk(t, viewsFile, "{\"folders\": {\"f\": {\n"+`"v": {"source": "s", `+settings+"}}}}")
		saved := d.saved()[0]
		if !strings.HasPrefix(saved.Problem, want) {
			t.Errorf("%s is listed with %q, want %q", settings, saved.Problem, want)
		}
		same(t, saved.View, view.View{Source: "s"})
		reported, _, _ := strings.Cut(want, ";")
		refused(t, Check(d), reported)
	}
	refused(t, Check(newDisk(t, viewsFile, `{"folder": {}}`)), `did you mean "folders"?`)
	refused(t, Check(newDisk(t, viewsFile, `{"folders": {"f": []}}`)), `1:19: "f" must be an object`)
	refused(t, Check(newDisk(t, viewsFile, `{"folders": {"a\tb": {}}}`)), `1:14: folder "a\tb": `)
}

func TestAViewThatCouldNotBeReadBackIsRefused(t *testing.T) {
	d := newDisk(t)
	refused(t, errorOf(SetSaved(d, Shelf{"f", " "}, ofOrders)), "a view needs a name")
	refused(t, errorOf(SetSaved(d, Shelf{"a\nb", "v"}, ofOrders)), "line break")
	refused(t, errorOf(SetSaved(d, Shelf{strings.Repeat("é", maxFolder+1), "v"}, ofOrders)), "500 characters")
	refused(t, errorOf(SetSaved(d, Shelf{"f", "v"}, &view.View{})), "source")
	refused(t, errorOf(SetSaved(d, Shelf{"f", "v"}, &view.View{Source: "s", Params: map[string][]string{"n": {"1"}, "N": {"2"}}})), "repeated")
	refused(t, errorOf(SetSaved(newDisk(t, viewsFile, `{"folders": []}`), Shelf{"f", "v"}, ofOrders)), "views.json:1:13:")
}

func TestSamplesAndSavedViewsLeaveEachOtherAlone(t *testing.T) {
	d, shelf := newDisk(t), Shelf{"p.a", "v"}
	d.apply(SetSaved(d, shelf, ofOrders))
	onlySaved := d.text(viewsFile)
	d.apply(SetView(d, "p.a", "v", &sample.Sample{}))
	d.apply(Carry(d, "pipes/p.yaml", Moves{"a": "b"}))
	same(t, d.shelved(), []string{"p.a|v|orders"})
	d.apply(SetSaved(d, shelf, nil))
	same(t, d.compact(viewsFile), "{p.b:{v:{}}}")
	d.apply(SetSaved(d, shelf, ofOrders))
	d.apply(Forget(d, "pipes/p.yaml"))
	same(t, d.text(viewsFile), onlySaved)

	d = newDisk(t, viewsFile, `{"outputs": 1}`)
	d.apply(SetSaved(d, shelf, ofOrders))
	same(t, d.shelved(), []string{"p.a|v|orders"})
	d = newDisk(t, viewsFile, `{"folders": 1}`)
	d.apply(SetView(d, "p.a", "v", &sample.Sample{}))
	must(t, errorOf(ReadViews(d, nil)))
}
