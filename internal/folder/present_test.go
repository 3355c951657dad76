package folder

import (
	"maps"
	"os"
	"strconv"
	"sync"
	"testing"

	"penstock/internal/filelock"
	"penstock/internal/present"
	"penstock/internal/sample"
)

const (
	layoutFile = "layout.json"
	twoNodes   = "nodes:\n  - a: {sql: one}\n  - b: {sql: two}\n"
)

func TestLayoutKeepsTheRestOfTheFile(t *testing.T) {
	f := newFolder(t, "pipes/eu/sales.yaml", "", layoutFile, `{"zoom": 1.50, "pipes": {"zoo": {"z": [1,2]}}}`)
	positions := map[string]Point{"paid": {X: 30, Y: -4}, `a "b"`: {X: 1, Y: 2}}
	must(t, f.SaveLayout("pipes/eu/sales.yaml", positions), f.SaveLayout("templates/sales.yaml", map[string]Point{"t": {}}))
	f.holds(t, layoutFile, `{
  "pipes": {
    "sales": {
      "a \"b\"": [1, 2],
      "paid": [30, -4]
    },
    "zoo": {"z": [1,2]}
  },
  "templates": {
    "sales": {
      "t": [0, 0]
    }
  },
  "zoom": 1.50
}
`)
	if got, err := f.Layout("pipes/eu/sales.yaml"); err != nil || !maps.Equal(got, positions) {
		t.Fatal(got, err)
	}
	file, err := f.Read("pipes/eu/sales.yaml")
	must(t, err, f.Remove(file.Path, file.Version), f.SaveLayout("templates/sales.yaml", nil))
	f.holds(t, layoutFile, "{\n  \"pipes\": {\n    \"zoo\": {\"z\": [1,2]}\n  },\n  \"zoom\": 1.50\n}\n")
}

func TestABrokenLayoutIsNeverOverwritten(t *testing.T) {
	for _, broken := range []string{"<<<<<<< HEAD\n{}\n=======\n", `{"pipes": []}`} {
		f := newFolder(t, "pipes/a.yaml", "", layoutFile, broken)
		_, err := f.Layout("pipes/a.yaml")
		refused(t, err, layoutFile)
		refused(t, f.SaveLayout("pipes/a.yaml", map[string]Point{"a": {}}), layoutFile)
		file, err := f.Read("pipes/a.yaml")
		must(t, err, f.Remove(file.Path, file.Version))
		f.holds(t, layoutFile, broken)
	}
}

// described makes a project whose pipe has a view and a description of a, and a chart of b.
func described(t *testing.T) (*Folder, File) {
	f := newFolder(t, "charts.json", `{"outputs": {"sales.b": [1]}}`)
	file, err := f.Save("pipes/sales.yaml", twoNodes, "", nil)
	must(t, err, f.SaveView("sales.a.rejects", "v", &sample.Sample{}), f.Describe("sales.a", "", "first"))
	return f, file
}

func (f *Folder) describes(t *testing.T, address, want string) {
	t.Helper()
	manual, err := present.ReadDocumentation(os.DirFS(f.root), nil)
	if got := manual.At(address).Description; err != nil || got != want {
		t.Fatalf("%s is described as %q (%v), want %q", address, got, err, want)
	}
}

func TestEditorsNeverUndoEachOther(t *testing.T) {
	f, errs := newFolder(t), make([]error, 8)
	var tabs sync.WaitGroup
	for i := range errs {
		tabs.Go(func() { errs[i] = Open(f.root).SaveView("sales.a", strconv.Itoa(i), &sample.Sample{}) })
	}
	tabs.Wait()
	views, err := present.ReadViews(os.DirFS(f.root), nil)
	if must(t, append(errs, err)...); len(views.At("sales.a")) != len(errs) {
		t.Fatal(views.At("sales.a"))
	}
}

func TestASaveCarriesEntriesAlong(t *testing.T) {
	f, file := described(t)
	file, err := f.Save(file.Path, "nodes:\n  - c: {sql: one}\n", file.Version, nil)
	must(t, err)
	f.describes(t, "sales.c", "first")
	f.holds(t, "views.json", "{\n  \"outputs\": {\n    \"sales.c.rejects\": {\n      \"v\": {}\n    }\n  }\n}\n")
	f.lists(t, ".", "documentation.json", "penstock.yaml", "pipes", "views.json")
	// The node is deleted, and one just like it is added.
	_, err = f.Save(file.Path, file.Text, file.Version, present.Moves{"c": ""})
	must(t, err)
	f.lists(t, ".", "penstock.yaml", "pipes")
}

func TestARepeatedSaveSwapsOnce(t *testing.T) {
	f, file := described(t)
	for range 2 {
		_, err := f.Save(file.Path, "nodes:\n  - b: {sql: one}\n  - a: {sql: two}\n", file.Version, present.Moves{"a": "b", "b": "a"})
		must(t, err)
		f.describes(t, "sales.b", "first")
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*Folder){
		"a broken file": func(f *Folder) { f.put(t, "views.json", `{"outputs": {"sales.a": `) },
		"the last file cannot be staged": func(f *Folder) {
			must(t, os.Mkdir(f.at("shared"), 0o777), os.Rename(f.at("views.json"), f.at("shared/views.json")),
				os.Symlink("shared/views.json", f.at("views.json")))
			f.put(t, "shared/"+staging+"/"+ignoreFile+"/in the way", "")
			busy, err := os.Create(f.at("shared/" + staging + "/busy"))
			must(t, err, filelock.Take(busy, filelock.Exclusive)) // so that no sweep clears the way
			t.Cleanup(func() { must(t, busy.Close()) })
		},
	} {
		f, file := described(t)
		spoil(f)
		if _, err := f.Save(file.Path, "nodes:\n  - c: {sql: one}\n", file.Version, nil); err == nil {
			t.Fatal("saved despite", name)
		}
		f.holds(t, file.Path, twoNodes)
		f.holds(t, "charts.json", `{"outputs": {"sales.b": [1]}}`)
		f.describes(t, "sales.a", "first")
		f.lists(t, "pipes", "sales.yaml")
		_, err := f.Save(file.Path, twoNodes+"  - c: {}\n", file.Version, nil)
		must(t, err)
	}
}

func TestRemoveDropsEntriesAndSparesBrokenFilesAndLinks(t *testing.T) {
	f, file := described(t)
	f.put(t, "views.json", `{"sales.a"`)
	must(t, os.Rename(f.at("charts.json"), f.at("shared.json")), os.Symlink("shared.json", f.at("charts.json")))
	must(t, f.Remove(file.Path, file.Version))
	f.lists(t, ".", "charts.json", "penstock.yaml", "pipes", "shared.json", "views.json")
	f.holds(t, "views.json", `{"sales.a"`)
	f.holds(t, "shared.json", "{}\n")
}

func TestWatchTellsOfViewsAndDescriptions(t *testing.T) {
	f := newFolder(t)
	_, await := watch(t, f)
	for _, text := range []string{"made", "changed", ""} {
		must(t, f.Describe("sales.a", "", text))
		await("documentation.json")
	}
	must(t, f.SaveView("sales.a", "v", &sample.Sample{}))
	await("views.json")
}
