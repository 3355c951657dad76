package e2e

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The table in docs/architecture.md is the rule, so that it cannot fall out of date.
func TestPackagesImportOnlyFromLowerRows(t *testing.T) {
	p := project{t, ".."}
	rows := map[string]int{}
	for _, line := range regexp.MustCompile(`(?m)^\| (\d+) \| (.+?) \|`).FindAllStringSubmatch(p.read("docs/architecture.md"), -1) {
		for _, name := range strings.Split(line[2], ", ") {
			rows[strings.Trim(name, "`")], _ = strconv.Atoi(line[1])
		}
	}
	imports := 0
	p.must(fs.WalkDir(os.DirFS("../internal"), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		own, listed := rows[path.Dir(file)]
		if !listed {
			t.Errorf("package %s is in no row of docs/architecture.md", path.Dir(file))
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../internal/"+file, nil, parser.ImportsOnly)
		p.must(err)
		for _, spec := range parsed.Imports {
			if name, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "penstock/internal/"); ours {
				if imports++; rows[name] >= own {
					t.Errorf("%s (row %d) imports %s (row %d)", file, own, name, rows[name])
				}
			}
		}
		return nil
	}))
	if imports == 0 {
		t.Fatal("found no imports to check")
	}
}
