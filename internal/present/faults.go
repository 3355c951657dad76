package present

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"penstock/internal/diag"
)

const (
	// maxProblems is how many are told of one file.
	maxProblems = 100

	anObject = "an object, in { }"
)

// fault is a problem with the text at an offset. Finding its line can wait until it is told.
type fault struct {
	at   int
	text string
	*diag.Diagnostic
}

func (f *file) place(faults ...fault) (problems diag.List) {
	for _, fault := range faults[:min(len(faults), maxProblems)] {
		fault.Code, fault.Span = diag.File, f.span(fault.at, fault.text)
		problems = append(problems, fault.Diagnostic)
	}
	return problems
}

// tell gives the first of some faults as one line, or "" for none. Since finding a line takes a pass
// over the file, only the first maxProblems get a place.
func (f *file) tell(faults []fault) string {
	if faults == nil {
		return ""
	}
	problem := faults[0].Diagnostic
	if f.told++; f.told <= maxProblems {
		problem = f.place(faults[0])[0]
	}
	if problem.Hint == "" {
		return problem.Error()
	}
	return problem.Error() + "; " + problem.Hint
}

// faultOf puts an error on a member's name.
func faultOf(noun string, member *value, err error) fault {
	problem := diag.Usagef("%v", err)
	if told := diag.In(err); told != nil {
		problem = diag.Usagef("%s", told[0].Message).Hintf("%s", told[0].Hint)
	}
	problem.Message = noun + " " + member.keyText + ": " + problem.Message
	return fault{member.keyAt, member.keyText, problem}
}

func mismatch(v *value, want string) fault {
	if v.keyText == "" {
		return fault{v.at, v.text, diag.Usagef("expected %s", want)}
	}
	return fault{v.at, v.text, diag.Usagef("%q must be %s", v.key, want)}
}

// faults compares a value with the type that it stands for.
func faults(v *value, t reflect.Type) (found []fault) {
	if t == reflect.TypeFor[json.RawMessage]() {
		if !v.isObject() {
			return []fault{mismatch(v, anObject)}
		}
		return nil
	}
	switch t.Kind() {
	case reflect.Interface:
	case reflect.Pointer:
		return faults(v, t.Elem())
	case reflect.Map, reflect.Struct:
		if !v.isObject() {
			return []fault{mismatch(v, anObject)}
		}
		return memberFaults(v, t)
	case reflect.Slice:
		if v.text[0] != '[' {
			return []fault{mismatch(v, "a list, in [ ]")}
		}
		for _, item := range v.parts {
			if item.isNull() && t.Elem().Kind() == reflect.String { // it would pass for empty text
				found = append(found, mismatch(item, scalar(t.Elem())))
			}
			found = append(found, faults(item, t.Elem())...)
		}
	default:
		if json.Unmarshal([]byte(v.text), reflect.New(t).Interface()) != nil {
			return []fault{mismatch(v, scalar(t))}
		}
	}
	return found
}

func scalar(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text, in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number of at most 18 digits"
	}
}

func memberFaults(v *value, t reflect.Type) (found []fault) {
	fields, seen := map[string]reflect.Type{}, map[string]bool{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[key] = field.Type
		}
	}
	for _, member := range v.parts {
		key := strings.ToLower(member.key)
		if seen[key] {
			found = append(found, fault{member.keyAt, member.keyText,
				diag.Usagef("the key %q is repeated", member.key).Hintf("keep one; letter case does not tell keys apart")})
		}
		switch seen[key] = true; {
		case t.Kind() == reflect.Map:
			found = append(found, faults(member, t.Elem())...)
		case fields[key] == nil:
			found = append(found, fault{member.keyAt, member.keyText,
				diag.Usagef("unknown key %q", member.key).Suggest(key, slices.Sorted(maps.Keys(fields)))})
		case !member.isNull():
			found = append(found, faults(member, fields[key])...)
		}
	}
	return found
}
