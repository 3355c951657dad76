package json

import (
	"slices"
	"strings"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// valueColumn holds records that have no keys to make columns of.
const valueColumn = "value"

// table is the plan for whole records.
type table struct {
	root    *shape
	columns []*field
	keyed   bool // the columns are the keys of the records
	empty   bool
}

func (p *planner) planTable(root *shape, types []tabular.Column) (*table, error) {
	declared := make([]declaredField, len(types))
	for i, column := range types {
		declared[i] = declaredField{column.Name, parseType(column.Type)}
	}
	t := &table{root: root, empty: root.inputs.Sign() == 0}
	namesKeys := slices.ContainsFunc(types, func(c tabular.Column) bool { return !strings.EqualFold(c.Name, valueColumn) })
	if t.keyed = !root.otherThan(object).seen() && root.values == nil && (len(root.fields) > 0 || namesKeys || t.empty); !t.keyed {
		t.columns = []*field{{shape: root, name: valueColumn}}
		if _, err := infer.DeclaredTypes([]string{valueColumn}, types); err != nil {
			return nil, err
		}
		return t, p.plan(root, valueColumn, declarationOf(valueColumn, declared))
	}
	root.form = asStruct
	p.nameFields(root, "")
	for _, name := range root.addAbsent(declared) {
		if !t.empty {
			firstFile := p.files[root.otherThan().at.input()]
			p.note(firstFile.place(0), true, name, "read as NULL, because it is declared under `columns` but no record has that key")
		}
	}
	t.columns = root.columns
	for _, column := range t.columns {
		if err := p.plan(column.shape, column.name, declarationOf(column.name, declared)); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (p *planner) planStruct(sh *shape, path string, declared []declaredField) error {
	p.nameFields(sh, path+".")
	sh.addAbsent(declared)
	for _, f := range sh.columns {
		d := declarationOf(f.name, declared)
		if d == nil && declared != nil {
			return f.at.fault("add it to the type under `columns`, or declare JSON",
				"column %q has the key %q, which its declared type would drop", path, f.name)
		}
		if err := p.plan(f.shape, path+"."+f.name, d); err != nil {
			return err
		}
	}
	sh.form, sh.why = asStruct, "every value is an object"
	sh.typeName = structOf(sh.columns, func(inner *shape) string { return inner.typeName })
	return nil
}

// nameFields gives the keys names that SQL can tell apart. Keys that differ only in letter case
// are one column, unless an object has both.
func (p *planner) nameFields(sh *shape, prefix string) {
	var keys []string
	for _, f := range sh.fields {
		if first := f.spellings.first; f != first && !f.spellings.together {
			p.needCopy(f.shape)
			p.note(f.at, false, prefix+first.key, "also holds the key %q, which differs only in letter case", f.key)
			f.shape = first.merge(f.shape)
			continue
		}
		sh.columns, keys = append(sh.columns, f), append(keys, strings.ReplaceAll(f.key, "\x00", " "))
	}
	names, _ := infer.Names(keys, 0)
	for i, f := range sh.columns {
		if f.name = names[i]; f.name == f.key {
			continue
		}
		p.needCopy(f.shape)
		why := "is no name for a column"
		if f != f.spellings.first {
			why = "repeats an earlier key, in this or another letter case"
		}
		p.note(f.at, false, prefix+f.name, "holds the key %q, which %s", f.key, why)
	}
	for _, f := range sh.fields {
		if f.name == "" {
			f.name = f.spellings.first.name
		}
	}
}

// addAbsent adds the declared fields that no object has, since optional keys come and go.
func (sh *shape) addAbsent(declared []declaredField) (names []string) {
	for _, d := range declared {
		if !slices.ContainsFunc(sh.columns, func(f *field) bool { return strings.EqualFold(f.name, d.name) }) {
			sh.columns, names = append(sh.columns, &field{shape: &shape{}, name: d.name}), append(names, d.name)
		}
	}
	return names
}

func declarationOf(name string, declared []declaredField) *declaration {
	// Names such as ſ and s fold alike and yet are two columns, so an exact match goes first.
	i := slices.IndexFunc(declared, func(d declaredField) bool { return d.name == name })
	if i < 0 {
		i = slices.IndexFunc(declared, func(d declaredField) bool { return strings.EqualFold(d.name, name) })
	}
	if i < 0 {
		return nil
	}
	return declared[i].declaration
}
