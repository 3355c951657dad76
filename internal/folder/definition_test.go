package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newFolder makes a project from pairs of path and text.
func newFolder(t *testing.T, files ...string) *Folder {
	f := Open(t.TempDir())
	f.put(t, "penstock.yaml", "name: test\n")
	for pair := range slices.Chunk(files, 2) {
		f.put(t, pair[0], pair[1])
	}
	return f
}

func (f *Folder) at(path string) string { return filepath.Join(f.root, path) }

func (f *Folder) put(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(f.at(path)), 0o777), os.WriteFile(f.at(path), []byte(text), 0o666))
}

func (f *Folder) holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(f.at(path)); err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func (f *Folder) lists(t *testing.T, dir string, want ...string) {
	t.Helper()
	got, err := fs.Glob(os.DirFS(f.at(dir)), "*")
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s lists %q (%v), want %q", dir, got, err, want)
	}
}

func conflicts(t *testing.T, err error, path, text string) {
	t.Helper()
	if c, ok := errors.AsType[*Conflict](err); !ok || c.Current.Path != path || c.Current.Text != text {
		t.Fatalf("got %#v, want a conflict with %s holding %q", err, path, text)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if diag.In(err) == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestSaveAndRemoveNeedTheVersionOnDisk(t *testing.T) {
	f, path := newFolder(t), "pipes/eu/a.yaml"
	if missing, err := f.Read(path); err != nil || missing != (File{Path: path}) {
		t.Fatal(missing, err)
	}
	first, err := f.Save(path, "", "", nil)
	must(t, err, os.Chmod(f.at(path), 0o640))
	second, err := f.Save(path, "two", first.Version, nil)
	must(t, err)
	for _, stale := range []string{"", first.Version} {
		_, err = f.Save(path, "three", stale, nil)
		conflicts(t, err, path, "two")
		conflicts(t, f.Remove(path, stale), path, "two")
		if again, err := f.Save(path, "two", stale, nil); err != nil || again != second {
			t.Fatal("saving what is on disk:", again, err)
		}
	}
	if info, err := os.Stat(f.at(path)); err != nil || info.Mode() != 0o640 {
		t.Fatal("the mode is lost:", info, err)
	}
	f.lists(t, "pipes/eu", "a.yaml")
	must(t, f.Remove(path, second.Version))
	_, err = f.Save(path, "three", second.Version, nil)
	conflicts(t, err, path, "")
	f.lists(t, "pipes/eu")
}

func TestOneOfManySavesWins(t *testing.T) {
	f := newFolder(t, "pipes/a.yaml", "old")
	old, err := f.Read("pipes/a.yaml")
	must(t, err)
	errs := make([]error, 8)
	var tabs sync.WaitGroup
	for i := range errs {
		tabs.Go(func() { _, errs[i] = Open(f.root).Save(old.Path, strconv.Itoa(i), old.Version, nil) })
	}
	tabs.Wait()
	winner := slices.Index(errs, nil)
	f.holds(t, old.Path, strconv.Itoa(winner))
	for _, err := range slices.Delete(errs, winner, winner+1) {
		conflicts(t, err, old.Path, strconv.Itoa(winner))
	}
}

func TestANewNameMustBeFree(t *testing.T) {
	f := newFolder(t, "pipes/eu/Sales.yml", "theirs")
	_, err := f.Save("pipes/sales.yaml", "mine", "", nil)
	conflicts(t, err, "pipes/eu/Sales.yml", "theirs")
	_, err = f.Save("templates/sales.yaml", "mine", "", nil)
	must(t, err)
}

func TestALinkStaysALink(t *testing.T) {
	f := newFolder(t, "common/a.yaml", "old", "pipes/b.yaml", "")
	must(t, os.Symlink(f.at("common/a.yaml"), f.at("pipes/a.yaml")))
	old, err := f.Read("pipes/a.yaml")
	must(t, err)
	saved, err := f.Save(old.Path, "new", old.Version, nil)
	must(t, err, f.Remove(saved.Path, saved.Version))
	f.holds(t, "common/a.yaml", "new")
	f.lists(t, "pipes", "b.yaml")
}

func TestRefusals(t *testing.T) {
	f := newFolder(t, "pipes/latin.yaml", "\xe6", ".private.yaml", "", "notes.txt", "", "pipes/dir.yaml/a.yaml", "")
	must(t, os.Symlink(t.TempDir(), f.at("pipes/out")), os.Symlink("../.private.yaml", f.at("pipes/dot.yaml")),
		os.Symlink("../notes.txt", f.at("pipes/notes.yaml")), os.Symlink("gone.yaml", f.at("pipes/broken.yaml")))
	for path, want := range map[string]string{
		"../a.yaml": "inside the project", "/pipes/a.yaml": "inside the project", "pipes/../a.yaml": "inside the project",
		"data/a.yaml": "not a definition", "pipes/a.sql": "not a definition", "pipes/.a.yaml": "dot-file",
		"pipes/.yaml": "empty", "pipes/a\x00.yaml": "control", "pipes/" + strings.Repeat("a", 300) + ".yaml": "longer",
		"pipes/latin.yaml": "UTF-8", "pipes/dir.yaml": "not a file", "pipes/latin.yaml/a.yaml": "not a folder",
		"pipes/out/a.yaml": "out of the project", "pipes/dot.yaml": "may not", "pipes/notes.yaml": "may not", "pipes/broken.yaml": "nowhere",
	} {
		_, err := f.Read(path)
		refused(t, err, want)
		_, err = f.Save(path, "text", "", nil)
		refused(t, err, want)
		refused(t, f.Remove(path, ""), want)
	}
	for _, c := range [][3]string{
		{"pipes/a.b.yaml", "", "dot or a colon"}, {"templates/a:b.yaml", "", "dot or a colon"}, {"pipes/ .yaml", "", "empty"},
		{"pipes/new.yaml", "\xe6", "UTF-8"}, {"pipes/new.yaml", strings.Repeat("#", yamldoc.MaxSize+1), "larger"},
	} {
		_, err := f.Save(c[0], c[1], "", nil)
		refused(t, err, c[2])
	}
	refused(t, f.Remove("penstock.yaml", ""), "cannot be removed")
}
