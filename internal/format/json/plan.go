package json

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

const (
	varchar  = "VARCHAR"
	jsonType = "JSON"

	maxTypeDepth = 32 // deeper values stay JSON, since DuckDB slows down on deep types
)

// form is how values are handed to DuckDB.
type form int

const (
	asWritten  form = iota
	asText          // a string, with the text of the value
	asJSONText      // a string, with the JSON of the value
	asList
	asMap
	asStruct
)

// plan is how the values of a shape become those of a type.
type plan struct {
	form     form
	typeName string
	columns  []*field        // of a struct
	scalar   *infer.Column   // the way from text to the type, if a cast is not enough
	check    *infer.Evidence // gathers the values for a declared type
	why      string
	decider  sighting
}

// planner settles the types of shapes.
type planner struct {
	rules    *infer.Rules
	files    []*file
	toCopy   big.Int // a bit for each file with values that DuckDB would refuse or change
	declared []declaredScalar
	depth    int
}

func (p *planner) note(at place, warning bool, path, format string, arguments ...any) {
	message := fmt.Sprintf("column %q: ", path) + fmt.Sprintf(format, arguments...)
	p.addNote(tabular.Note{Warning: warning, Line: int64(at), Message: message})
}

// addNote takes a note whose line is a place.
func (p *planner) addNote(note tabular.Note) {
	at := place(note.Line)
	f := p.files[at.input()]
	note.Line = at.line()
	f.notes = append(f.notes, note)
}

func (p *planner) needCopy(sh *shape) {
	p.toCopy.Or(&p.toCopy, &sh.inputs)
}

// plan settles a shape, by its values if no type is declared. The path names it in messages.
func (p *planner) plan(sh *shape, path string, d *declaration) error {
	p.depth++
	defer func() { p.depth-- }()
	if d != nil {
		return p.planDeclared(sh, path, d)
	}
	kinds := sh.present()
	sh.decider = sh.otherThan()
	switch {
	case len(kinds) == 0:
		sh.typeName, sh.why = varchar, "it has no value but null"
	case len(kinds) > 1:
		p.planMixed(sh, path, kinds)
	case kinds[0] <= text:
		for _, note := range sh.inferScalar(path, kinds[0]) {
			p.addNote(note)
		}
		p.protectDigits(sh)
	case p.depth > maxTypeDepth:
		p.planJSON(sh, path, sh.decider, fmt.Sprintf("it is nested more than %d deep", maxTypeDepth))
	case kinds[0] == array:
		return p.planList(sh, path, nil)
	case sh.values != nil && sh.repeated.seen():
		p.planJSON(sh, path, sh.repeated, "a map cannot hold the key "+sh.repeated.text+" twice")
	case sh.values != nil:
		p.note(sh.decider.at, false, path, "read as a MAP, because its objects have too many different keys for fields")
		return p.planMap(sh, path, nil)
	case len(sh.fields) == 0:
		p.keepAsJSON(sh)
		sh.why = "every object is empty"
	default:
		return p.planStruct(sh, path, nil)
	}
	return nil
}

var kindNames = [...]string{boolean: "true or false", number: "a number", text: "a string", object: "an object", array: "an array"}

func (p *planner) planMixed(sh *shape, path string, kinds []kind) {
	usual := slices.MaxFunc(kinds, func(a, b kind) int {
		return cmp.Or(cmp.Compare(sh.kinds[a].count, sh.kinds[b].count), cmp.Compare(sh.kinds[b].at, sh.kinds[a].at))
	})
	if slices.Max(kinds) <= text {
		p.keepAsText(sh)
	} else {
		p.keepAsJSON(sh)
	}
	sh.decider, sh.why = sh.otherThan(usual), "its values are of several kinds"
	p.note(sh.decider.at, true, path, "read as %s, because %s is not %s like other values; %s",
		sh.typeName, sh.decider.text, kindNames[usual], declareHint)
}

func (p *planner) planJSON(sh *shape, path string, decider sighting, why string) {
	p.keepAsJSON(sh)
	sh.decider, sh.why = decider, why
	p.note(decider.at, false, path, "read as JSON, because %s", why)
}

// keepAsText copies for any fraction, since DuckDB would give 1.10 the text 1.1.
func (p *planner) keepAsText(sh *shape) {
	sh.form, sh.typeName = asText, varchar
	if sh.count(func(inner *shape) bool { return inner.fraction.seen() }) > 0 {
		p.needCopy(sh)
	}
}

func (p *planner) keepAsJSON(sh *shape) {
	sh.typeName = jsonType
	if sh.count(func(inner *shape) bool { return inner.longFraction }) > 0 {
		sh.form = asJSONText
		p.needCopy(sh)
	}
}

func (p *planner) planList(sh *shape, path string, items *declaration) error {
	sh.items = cmp.Or(sh.items, &shape{})
	err := p.plan(sh.items, path+"[]", items)
	sh.form, sh.typeName, sh.why = asList, sh.items.typeName+"[]", "every value is an array"
	return err
}

func (p *planner) planMap(sh *shape, path string, values *declaration) error {
	sh.becomeMap()
	err := p.plan(sh.values, path+".*", values)
	sh.form, sh.typeName, sh.why = asMap, mapOf(sh.values.typeName), "its objects have too many different keys for fields"
	return err
}
