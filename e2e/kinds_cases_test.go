package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// caseTable is an input. Its columns and each of its rows are SQL, with commas.
type caseTable struct {
	name, columns string
	rows          []string
}

// kindCase is a node, and what it must give. Each expected table starts with its header.
type kindCase struct {
	title, node, from    string
	settings             []string
	rows, rejects, empty []string
	log                  []string
	unordered            bool
}

func readCases(t *testing.T, file string) (tables []caseTable, cases []kindCase) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n\n") {
		lines := strings.Split(block, "\n")
		if heading, ok := strings.CutPrefix(lines[0], "table "); ok {
			name, columns, _ := strings.Cut(heading, ": ")
			tables = append(tables, caseTable{name, columns, strings.Split(strings.Join(lines[1:], " ; "), " ; ")})
			continue
		}
		c := kindCase{title: strings.TrimPrefix(lines[0], "# "), node: fmt.Sprint("n", len(cases)), from: tables[0].name}
		for _, line := range lines[1:] {
			c.read(line)
		}
		if c.settings == nil || c.rows == nil {
			t.Fatalf("%s: case %q needs a title, a node and rows", file, c.title)
		}
		cases = append(cases, c)
	}
	return tables, cases
}

func (c *kindCase) read(line string) {
	switch key, rest, _ := strings.Cut(line, ": "); key {
	case "from":
		c.from = rest
	case "rows":
		c.rows = append(c.rows, strings.Split(rest, " ; ")...)
	case "rejects":
		c.rejects = append(c.rejects, strings.Split(rest, " ; ")...)
	case "empty":
		c.empty = strings.Split(rest, " ; ")
	case "log":
		c.log = append(c.log, rest)
	case "unordered":
		c.unordered = true
	default:
		c.settings = append(c.settings, line)
	}
}
