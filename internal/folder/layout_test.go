package folder

import (
	"maps"
	"testing"
)

func TestLayoutKeepsTheRestOfTheFile(t *testing.T) {
	f := newFolder(t, "pipes/eu/sales.yaml", "", layoutFile, `{"zoom": 1.50, "pipes": {"zoo": {"z": [1,2]}}}`)
	positions := map[string]Point{"paid": {30, -4}, `a "b"`: {1, 2}}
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
