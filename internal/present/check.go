package present

import (
	"encoding/json"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/sample"
)

// maxProblems is how many are told of one file.
const maxProblems = 100

const anObject = "an object, in { }"

// shape is that of a file whose addresses each hold an Entry.
type shape[Entry any] struct {
	Outputs map[string]Entry `json:"outputs"`
}

// addressed are the files that hold entries by address.
var addressed = map[string]struct {
	shape reflect.Type
	// depth is how many levels of an entry hold things that stand on their own.
	depth int
}{
	viewsFile:         {reflect.TypeFor[shape[map[string]sample.Sample]](), 1},
	documentationFile: {reflect.TypeFor[shape[Documentation]](), 2},
	chartsFile:        {reflect.TypeFor[shape[any]](), 0},
}

// Check finds the problems of the files that hold entries by address. An address may name nothing.
func Check(files fs.FS) (problems diag.List) {
	for path, kind := range addressed {
		switch f, err := open(files, path); {
		case err == nil:
			problems = append(problems, f.place(faults(f.root, kind.shape)...)...)
		case diag.In(err) != nil:
			problems = append(problems, diag.In(err)...)
		default:
			problems = append(problems, diag.Span{File: path}.Errorf(diag.File, "%v", err))
		}
	}
	return problems.Sorted()
}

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

func mismatch(v *value, want string) fault {
	if v.keyText == "" {
		return fault{v.at, v.text, diag.Usagef("expected %s", want)}
	}
	return fault{v.at, v.text, diag.Usagef("%q must be %s", v.key, want)}
}

// faults compares a value with the type that it stands for.
func faults(v *value, t reflect.Type) (found []fault) {
	switch t.Kind() {
	case reflect.Interface:
	case reflect.Pointer:
		return faults(v, t.Elem())
	case reflect.Map, reflect.Struct:
		if !v.isObject() {
			return []fault{mismatch(v, anObject)}
		}
		if found = memberFaults(v, t); found == nil && t == reflect.TypeFor[sample.Sample]() {
			return sampleFaults(v)
		}
	case reflect.Slice:
		if v.text[0] != '[' {
			return []fault{mismatch(v, "a list, in [ ]")}
		}
		for _, item := range v.parts {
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
