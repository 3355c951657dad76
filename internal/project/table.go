package project

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/table"
	"penstock/internal/yamldoc"
)

// Table is a table that Penstock keeps: a file in tables/, its quarantine, or what pipes write to.
type Table struct {
	Name string
	// Definition is the file that brings it into being.
	Definition  string
	Description string
	// Columns is empty unless a file in tables/ declares them. Only such a table takes events.
	Columns   []TableColumn
	Key       []diag.Text
	Retention Retention
	// Writers are the pipes that are materialized into it.
	Writers []*Pipe
	// Of is set for a quarantine.
	Of       *Table
	Problems diag.List
}

// TableColumn is a column with its type as written.
type TableColumn struct{ Name, Type diag.Text }

// Retention drops the rows whose Column is older than Keep. Column is empty if it was left out.
type Retention struct {
	Keep          time.Duration
	Written       string
	Column, Place diag.Text
}

// Table finds a kept table.
func (p *Project) Table(name string) *Table { return p.tables[strings.ToLower(name)] }

// loadTables comes after the sources and the pipes, whose names it shares.
func (p *Project) loadTables(files fs.FS) {
	for _, file := range p.definitions(files, "tables") {
		declared := loadTable(files, file)
		p.addTable(declared, diag.Span{File: file})
		p.addTable(&Table{Name: table.QuarantineOf(declared.Name).Name, Definition: file, Of: declared}, diag.Span{File: file})
	}
	for _, pipe := range p.Pipes {
		if pipe.To == nil {
			continue
		}
		name := pipe.To.Table
		table := p.Table(name.Value)
		if table == nil {
			table = &Table{Name: name.Value, Definition: pipe.File}
			p.addTable(table, name.Span())
		}
		switch {
		case table.Of != nil:
			pipe.Problems = append(pipe.Problems, name.Errorf(diag.Name, "a pipe cannot write to a quarantine"))
		case len(table.Key) > 0:
			pipe.Problems = append(pipe.Problems, name.Errorf(diag.Name, "table %q has a key, so it could not be kept equal to this pipe's output", table.Name).
				Hintf("take `key` out of %s, and give the pipe a dedupe node", table.Definition))
		}
		table.Writers = append(table.Writers, pipe)
	}
}

func (p *Project) addTable(table *Table, at diag.Span) {
	if other := p.Table(table.Name); other != nil {
		clash(at, table.Name, other.Definition, &table.Problems, &other.Problems)
		return
	}
	p.Tables, p.tables[strings.ToLower(table.Name)] = append(p.Tables, table), table
	if source := p.Source(table.Name); source != nil {
		clash(at, table.Name, source.Definition, &table.Problems, &source.Problems)
	} else if pipe := p.Readable(table.Name); pipe != nil {
		clash(at, table.Name, pipe.File, &table.Problems, &pipe.Problems)
	}
	if strings.ContainsAny(table.Name, ".:/") {
		table.Problems = append(table.Problems, at.Errorf(diag.Name, "a table's name cannot hold a dot, a colon or a slash"))
	}
}

func loadTable(files fs.FS, file string) *Table {
	table := &Table{Name: stem(file), Definition: file}
	root, problem := parse(files, file)
	if problem != nil {
		table.Problems = diag.List{problem}
		return table
	}
	r := &yamldoc.Reader{}
	fields := TableShape.Split(r, root)
	table.Description = r.Text(fields["description"]).Value
	var names []string
	has := func(name diag.Text) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name.Value) })
	}
	for _, column := range r.Entries(fields["columns"]) {
		if has(column.Key) || column.Key.Value == "" {
			r.Errorf(column.Key, "each column needs a name of its own; names match in any letter case")
		}
		names, table.Columns = append(names, column.Key.Value), append(table.Columns, TableColumn{column.Key, r.Text(column)})
	}
	if len(names) == 0 && len(r.Problems) == 0 {
		r.Errorf(fields["columns"].Key, "a table needs at least one column")
	}
	table.Key, table.Retention = r.Texts(fields["key"]), readRetention(r, fields["retention"])
	for _, name := range append(slices.Clip(table.Key), table.Retention.Column) {
		if name.Value != "" && !has(name) {
			r.Errorf(name, "the table has no column %q", name.Value).Suggest(name.Value, names)
		}
	}
	table.Problems = r.Problems
	return table
}

func readRetention(r *yamldoc.Reader, v yamldoc.Value) (retention Retention) {
	if retention.Place = v.Key; v.IsMap() {
		long := retentionShape.Split(r, v)
		v, retention.Column = long["keep"], r.Text(long["column"])
	}
	retention.Keep, retention.Written = readDuration(r, v, 0), v.Place().Value
	return retention
}
