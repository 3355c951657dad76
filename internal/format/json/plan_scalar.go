package json

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

const (
	declareHint  = "declare its type under `columns` to settle it"
	fewOddValues = 100
)

// declaredScalar is a shape whose values must all be checked against the user's type.
type declaredScalar struct {
	*shape
	path string
}

// inferScalar types values of one kind. The lines of its notes are places.
func (sh *shape) inferScalar(path string, k kind) []tabular.Note {
	sh.typeName, sh.why = varchar, "every value is "+kindNames[k]
	switch {
	case k == boolean:
		sh.typeName = "BOOLEAN"
	case k == number:
		column, _ := settle(path, sh.numbers) // only a declared type can fail
		sh.typeName, sh.decider = column.Type, cmp.Or(sh.fraction, sh.decider)
		if column.IsText() || strings.HasPrefix(column.Type, "DECIMAL") {
			sh.form, sh.why = asText, "a DOUBLE would not keep every digit"
		}
		return column.Notes
	case sh.undated.seen() && !sh.prose:
		sh.decider, sh.why = sh.undated, "its dates are not in ISO 8601"
		return textWarning(sh.undated, path, "is not an ISO date; set `date_format` under `options:` to read it as one")
	case sh.dates != nil:
		return sh.inferDates(path)
	}
	return nil
}

func (sh *shape) inferDates(path string) []tabular.Note {
	column, _ := settle(path, sh.dates)
	isDate := column.Type == "DATE" || strings.HasPrefix(column.Type, "TIMESTAMP")
	switch odd := sh.undated; {
	case isDate && !odd.seen():
		sh.form, sh.typeName, sh.scalar, sh.why = asText, column.Type, &column, "every value is a string with a date"
		return append(column.Notes, sh.blankNotes(path)...)
	case isDate && odd.count <= fewOddValues && odd.count*3 <= sh.kinds[text].count:
		sh.decider, sh.why = odd, "not every string is a date"
		return textWarning(odd, path, "is not a date; "+declareHint)
	case column.IsText() && !odd.seen() && !sh.prose:
		return column.Notes
	}
	return nil
}

func textWarning(odd sighting, path, reason string) []tabular.Note {
	message := fmt.Sprintf("column %q: read as text, because %s %s", path, odd.text, reason)
	return []tabular.Note{{Warning: true, Line: int64(odd.at), Message: message}}
}

func (sh *shape) blankNotes(path string) []tabular.Note {
	if !sh.blank.seen() {
		return nil
	}
	message := fmt.Sprintf("column %q: read %s as NULL", path, infer.Count(sh.blank.count, "blank string"))
	return []tabular.Note{{Line: int64(sh.blank.at), Message: message}}
}

// protectDigits has numbers copied as strings where DuckDB's way through DOUBLE would change them.
func (p *planner) protectDigits(sh *shape) {
	if sh.typeName == varchar {
		p.keepAsText(sh)
	} else if sh.form == asText && sh.longFraction {
		p.needCopy(sh)
	}
}

// planDeclaredScalar spares a second pass when the values have the declared type by themselves.
func (p *planner) planDeclaredScalar(sh *shape, path, typeName string) {
	kinds := sh.present()
	var notes []tabular.Note
	if len(kinds) == 1 {
		notes = sh.inferScalar(path, kinds[0])
	}
	if sh.typeName == typeName {
		for _, note := range notes {
			p.addNote(note)
		}
	} else if sh.plan = (plan{form: asText, typeName: typeName}); len(kinds) > 0 {
		sh.check = p.rules.Evidence(typeName)
		p.declared = append(p.declared, declaredScalar{sh, path})
	}
	p.protectDigits(sh)
}

// settleDeclared follows the pass that gathered the values of the declared types.
func (p *planner) settleDeclared() error {
	for _, d := range p.declared {
		column, err := settle(d.path, d.check)
		if fault, ok := errors.AsType[*tabular.Error](err); ok {
			return place(fault.Line).fault(withoutCSVHint(fault.Hint), "%s", fault.Message)
		} else if err != nil {
			return err
		}
		d.scalar = &column
		for _, note := range append(column.Notes, d.blankNotes(d.path)...) {
			p.addNote(note)
		}
	}
	return nil
}

func settle(path string, evidence *infer.Evidence) (infer.Column, error) {
	columns, err := infer.Settle([]string{path}, []*infer.Evidence{evidence}, false)
	if err != nil {
		return infer.Column{}, err
	}
	for i, note := range columns[0].Notes {
		if cut := strings.LastIndex(note.Message, "; "); cut >= 0 {
			columns[0].Notes[i].Message = note.Message[:cut+2] + withoutCSVHint(note.Message[cut+2:])
		}
	}
	return columns[0], nil
}

// withoutCSVHint replaces a hint of infer that names an option which JSON does not take.
func withoutCSVHint(hint string) string {
	if strings.Contains(hint, "`nulls`") || strings.Contains(hint, "`decimal`") {
		return "correct the value, or declare VARCHAR under `columns` and convert it in SQL"
	}
	return hint
}
