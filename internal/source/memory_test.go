package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"penstock/internal/tabular"
)

// Each of these changes how the others are read.
var laterFiles = map[string][]string{
	"csv": {"a,b\n1,03/04/2024\n", "a,b\n1.5,25/12/2024\n", "B;a\nNA;2,5\n", "a,c\n007,\"\"\n", "", "Title\n\na,b\n1,\n\n2,x\n", "a,b\n12345678901234567890,\n"},
	"json": {`{"a": 1, "n": {"x": [1]}}`, `{"a": 1.5, "A": 2}` + "\n" + `{"n": {"y": "2024-01-01"}}`, `[{"a": "x", "a": 2}]`, `{"n": {"x": [0.12345678901234567891]}}`,
		`{"items": [{"a": 1}]}`, `{"d": "2024-01-01"}` + "\n" + `{"D": "2024-01-01T10:00:00Z"}`, "[]"},
}

func TestWhatIsLearntOfFilesGivesTheReadingsOfAFreshLook(t *testing.T) {
	for name, texts := range laterFiles {
		for seed := range 150 {
			random, dir := rand.New(rand.NewPCG(uint64(seed), 3)), t.TempDir()
			var remembering, fresh []tabular.Input
			for i := range 5 {
				in := tabular.Input{Path: filepath.Join(dir, fmt.Sprint(i, ".", name)), CopyPath: filepath.Join(dir, fmt.Sprint("copy", i))}
				if err := os.WriteFile(in.Path, []byte(texts[random.IntN(len(texts))]), 0o666); err != nil {
					t.Fatal(err)
				}
				at := len(fresh)
				if random.IntN(5) == 0 {
					at = random.IntN(at + 1)
				}
				fresh, in.Learnt = slices.Insert(fresh, at, in), new(any)
				remembering = slices.Insert(remembering, at, in)
				want, wanted := formatNamed(name).read(t.Context(), nil, fresh)
				got, err := formatNamed(name).read(t.Context(), nil, remembering)
				if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, wanted) {
					t.Fatalf("%s, seed %d, file %d:\n%+v, %v\nwant:\n%+v, %v", name, seed, i, got, err, want, wanted)
				}
			}
		}
	}
}

func TestAFileThatWasLearntIsNotCheckedAgain(t *testing.T) {
	for name, text := range map[string]string{"csv": "a\n1\n2\n", "json": "{\"a\": 1}\n{\"a\": 2}\n"} {
		path := filepath.Join(t.TempDir(), "rows."+name)
		inputs := []tabular.Input{{Path: path, Learnt: new(any)}}
		for _, content := range []string{text, text + "\"broken,,\n"} {
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			if readings, err := formatNamed(name).read(t.Context(), nil, inputs); err != nil || readings[0].Rows != 2 {
				t.Errorf("%s: %+v, %v", name, readings, err)
			}
		}
	}
}
