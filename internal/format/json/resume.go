package json

import (
	"maps"
	"math/big"
	"slices"
)

// surveyed is what is learnt of a file: its own findings, and the survey after all the files that were read with it.
type surveyed struct {
	file
	all   *survey
	files int
}

// resume goes on from an earlier survey if that was of the first of these files. It gives those that are left.
func (v *survey) resume(files []*file) []*file {
	first := files[0].surveyed()
	if first == nil || first.files > len(files) {
		return files
	}
	for i, f := range files[:first.files] {
		// A new file can change where the records of all are taken to be.
		if known := f.surveyed(); known == nil || known.all != first.all || known.index != i || known.layout != f.layout {
			return files
		}
	}
	for _, f := range files[:first.files] {
		f.form, f.extent = f.surveyed().form, f.surveyed().extent
	}
	*v = *first.all.clone()
	return files[first.files:]
}

func (f *file) surveyed() *surveyed {
	if f.Learnt == nil {
		return nil
	}
	known, _ := (*f.Learnt).(*surveyed)
	return known
}

// remember comes before planning, which changes the shapes.
func (v *survey) remember(files []*file) {
	if files[0].Learnt == nil {
		return
	}
	all := v.clone()
	for _, f := range files {
		*f.Learnt = &surveyed{file{index: f.index, layout: f.layout, form: f.form, extent: f.extent}, all, len(files)}
	}
}

func (v *survey) clone() *survey {
	return &survey{rules: v.rules, anyDates: v.anyDates, root: *v.root.clone(), objects: v.objects, addedKeys: v.addedKeys}
}

func (sh *shape) clone() *shape {
	if sh == nil {
		return nil
	}
	own := *sh
	own.inputs = *new(big.Int).Set(&sh.inputs)
	own.numbers, own.dates, own.items, own.values = sh.numbers.Clone(), sh.dates.Clone(), sh.items.clone(), sh.values.clone()
	own.fields, own.byKey, own.byFolded = slices.Clone(sh.fields), maps.Clone(sh.byKey), maps.Clone(sh.byFolded)
	fields := map[*field]*field{}
	for i, f := range sh.fields {
		own.fields[i] = new(*f)
		fields[f] = own.fields[i]
	}
	spelt := map[*spellings]*spellings{}
	for folded, s := range sh.byFolded {
		own.byFolded[folded] = &spellings{fields[s.first], s.object, s.together}
		spelt[s] = own.byFolded[folded]
	}
	for _, f := range own.fields {
		f.shape, f.again, f.spellings = f.clone(), fields[f.again], spelt[f.spellings]
	}
	for key, f := range sh.byKey {
		own.byKey[key] = fields[f]
	}
	return &own
}
