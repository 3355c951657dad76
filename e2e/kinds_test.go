package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"penstock/internal/quote"
	"penstock/internal/run"
)

// variant is one way to run every case in testdata/kinds, whose README gives the format.
type variant struct {
	name string
	// columns stand for $a, $b and so on.
	columns       []string
	sorted, empty bool
}

var variants = []variant{
	{name: "plain", columns: []string{"a", "b", "c", "d", "e"}},
	{name: "awkward names", columns: []string{`unit "price"`, "it's %s", "名前 desc", "Цена, $1; --", `a.b\`}, sorted: true},
	{name: "inner names", columns: []string{"key 1", "row number", "l", "r", "field 1"}, sorted: true},
	{name: "empty", columns: []string{"rowid", "w", "t", "select", "%s"}, empty: true},
}

var (
	placeholder = regexp.MustCompile(`\$[a-e]`)
	yamlScalar  = regexp.MustCompile("`[^`]*`" + `|\w*\$[a-e]\w*( desc| asc)?`)
)

// spell puts the variant's columns in the place of $a, $b and so on.
func (v variant) spell(text string, quoted func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string { return quoted(v.columns[found[1]-'a']) })
}

func bare(name string) string { return name }

func (v variant) yaml(settings string) string {
	return yamlScalar.ReplaceAllStringFunc(settings, func(found string) string {
		if found[0] == '`' {
			return strconv.Quote(v.spell(strings.Trim(found, "`"), quote.Name))
		}
		return strconv.Quote(v.spell(found, bare))
	})
}

// table gives its rows backwards when sorted, so that only the ORDER BY puts them right.
func (v variant) table(t caseTable) string {
	rows := make([]string, len(t.rows))
	for i, row := range t.rows {
		rows[i] = fmt.Sprintf("(%d, %s)", i, row)
	}
	tail := ""
	if v.sorted {
		slices.Reverse(rows)
		tail = " ORDER BY place"
	} else if v.empty {
		tail = " WHERE place < 0"
	}
	query := fmt.Sprintf("SELECT %s FROM (VALUES %s) AS given(place, %[1]s)%[3]s", t.columns, strings.Join(rows, ", "), tail)
	return fmt.Sprintf("  - %s:\n      sql: %q\n", t.name, v.spell(query, quote.Name))
}

func exportOf(table string) string {
	return fmt.Sprintf("  - file_%s: {from: %s, export: {file: out/%[2]s.parquet}}\n", strings.ReplaceAll(table, ".", "_"), table)
}

// exported reads a table's export: its columns as "NAME::TYPE", and its rows with | between cells.
func (p project) exported(db *sql.DB, table string) (columns, rows []string) {
	p.Helper()
	file := quote.Text(p.path("out/" + table + ".parquet"))
	columns = strings.Split(p.scalar(db, "SELECT string_agg(column_name || '::' || column_type, '|') FROM (DESCRIBE FROM "+file+")"), "|")
	rows = strings.Split(p.scalar(db, "SELECT coalesce(string_agg(concat_ws('|', *COLUMNS(*)) || chr(30), ''), '') FROM "+
		"(SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM "+file+")"), "\x1e")
	return columns, rows[:len(rows)-1]
}

// runCleanly runs nodes that must all succeed, fused as planned, and returns the log.
func (p project) runCleanly(nodes string, args ...string) []run.Log {
	p.Helper()
	p.write("pipes/p.yaml", "nodes:\n"+nodes)
	if stdout, stderr, status := p.call(append([]string{"run"}, args...)...); status != 0 {
		p.Fatalf("exit status %d\n%s%s", status, stderr, stdout)
	}
	log := p.report("history", "last").Log
	for _, entry := range log {
		if strings.Contains(entry.Message, "node by node") {
			p.Fatal(entry.Message)
		}
	}
	return log
}

func TestKinds(t *testing.T) {
	files, err := filepath.Glob("testdata/kinds/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range files {
		tables, cases := readCases(t, file)
		for _, v := range variants {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+v.name, func(t *testing.T) {
				t.Parallel()
				v.try(newProject(t, nil), tables, cases)
			})
		}
	}
}

func (v variant) try(p project, tables []caseTable, cases []kindCase) {
	nodes := ""
	for _, table := range tables {
		nodes += v.table(table)
	}
	for _, c := range cases {
		nodes += fmt.Sprintf("  - %s:\n      from: %s\n      %s\n%s", c.node, c.from, v.yaml(strings.Join(c.settings, "\n      ")), exportOf(c.node))
		if c.rejects != nil {
			nodes += exportOf(c.node + ".rejects")
		}
	}
	log, db := p.runCleanly(nodes, "--date", "2025-03-04"), p.duckdb()
	for _, c := range cases {
		p.Run(c.title, func(t *testing.T) {
			p := project{t, p.dir}
			v.compare(p, db, c.node, c.rows, c.empty, v.keepsOrder(c))
			if c.rejects != nil {
				v.compare(p, db, c.node+".rejects", c.rejects, nil, false)
			}
			if !v.empty {
				v.compareLog(p, c, log)
			}
		})
	}
}

// keepsOrder is what docs/nodes.md promises under "Order".
func (v variant) keepsOrder(c kindCase) bool {
	switch kind, _, _ := strings.Cut(c.settings[0], ":"); kind {
	case "aggregate", "union":
		return false
	case "join", "lookup", "window", "sample":
		return v.sorted && !c.unordered
	}
	return !c.unordered
}

func (v variant) compare(p project, db *sql.DB, table string, want, ifEmpty []string, ordered bool) {
	header, wantRows := want[0], slices.Clone(want[1:])
	if v.empty && ifEmpty != nil {
		header, wantRows = ifEmpty[0], ifEmpty[1:]
	} else if v.empty {
		wantRows = nil
	}
	columns, rows := p.exported(db, table)
	wantColumns := strings.Split(v.spell(header, bare), "|")
	for i := range min(len(columns), len(wantColumns)) {
		if !strings.Contains(wantColumns[i], "::") {
			columns[i], _, _ = strings.Cut(columns[i], "::")
		}
	}
	p.equal("columns of "+table, strings.Join(columns, "|"), strings.Join(wantColumns, "|"))
	for i, row := range wantRows {
		wantRows[i] = v.spell(row, bare)
	}
	if !ordered {
		slices.Sort(rows)
		slices.Sort(wantRows)
	}
	p.equal("rows of "+table, fmt.Sprintf("%q", rows), fmt.Sprintf("%q", wantRows))
}

func (v variant) compareLog(p project, c kindCase, log []run.Log) {
	var said []string
	for _, entry := range log {
		if entry.Node == "p."+c.node || strings.HasPrefix(entry.Node, "p."+c.node+".") {
			said = append(said, entry.Level+": "+entry.Message)
		}
	}
	escaped := func(name string) string { quoted := strconv.Quote(name); return quoted[1 : len(quoted)-1] }
	for _, want := range c.log {
		if !slices.ContainsFunc(said, func(message string) bool { return strings.Contains(message, v.spell(want, escaped)) }) {
			p.Errorf("the log lacks %q: %q", want, said)
		}
	}
	if len(said) != len(c.log) {
		p.Errorf("want %d messages: %q", len(c.log), said)
	}
}
