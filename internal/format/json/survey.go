package json

import (
	"bytes"
	"context"

	"penstock/internal/infer"
)

// survey is the pass that gathers the shape of the records of all files.
type survey struct {
	rules    *infer.Rules
	anyDates bool // a date_format may make a date of any string
	root     shape

	*scanner
	file      *file
	objects   int64
	addedKeys int
}

func (v *survey) addFile(ctx context.Context, f *file) (err error) {
	v.file = f
	f.extent, err = f.eachRecord(ctx, f.Progress, func(s *scanner) {
		v.scanner = s
		v.add(&v.root)
	})
	return err
}

func (v *survey) add(sh *shape) {
	if sh.inputs.Bit(v.file.index) == 0 {
		sh.inputs.SetBit(&sh.inputs, v.file.index, 1)
	}
	next := v.peek()
	switch at := v.file.place(v.line); next {
	case '{':
		sh.kinds[object].add(object, objectSample, at)
		v.addObject(sh)
	case '[':
		sh.kinds[array].add(array, arraySample, at)
		if sh.items == nil {
			sh.items = &shape{}
		}
		for range v.items(']') {
			v.add(sh.items)
		}
	default:
		k, value := v.readScalar()
		if sh.kinds[k].add(k, value, at); k == number {
			v.addNumber(sh, value, at)
		} else if k == text {
			v.addText(sh, value, at)
		}
	}
}

var objectSample, arraySample = []byte("{…}"), []byte("[…]")

func (v *survey) addObject(sh *shape) {
	v.objects++
	object := v.objects
	var keys map[string]bool // of this object, once it counts as a map
	for position := range v.items('}') {
		key := v.readKey()
		sh.members++
		if sh.values != nil {
			if keys == nil {
				keys = map[string]bool{}
			} else if keys[string(key)] {
				sh.repeated.add(text, key, v.file.place(v.line))
			}
			keys[string(key)] = true
			v.add(sh.values)
			continue
		}
		f := sh.lookUp(key, position, object)
		isNew := f == nil
		if isNew {
			f = sh.addField(string(key), v.file.place(v.line))
			f.object = object
			v.limitKeys()
		}
		f.spellings.together = f.spellings.together || f.spellings.object == object
		f.spellings.object = object
		v.add(f.shape)
		if isNew && sh.looksLikeMap(v.limitsFor(sh)) {
			keys = sh.keysOf(object)
			sh.becomeMap()
		}
	}
}

func (v *survey) limitsFor(sh *shape) keyLimits {
	if sh == &v.root {
		return forColumns
	}
	return forFields
}

func (sh *shape) keysOf(object int64) map[string]bool {
	keys := map[string]bool{}
	for _, f := range sh.fields {
		keys[f.key] = keys[f.key] || f.object == object
	}
	return keys
}

// limitKeys counts now and then, because the keys of what has become a map no longer take memory.
func (v *survey) limitKeys() {
	const interval = 1000
	if v.addedKeys++; v.addedKeys%interval == 0 && v.root.count(func(*shape) bool { return true }) > maxKeys {
		v.fail("set `records` under `options:` to the part that you need", "the records have more than %d different keys", maxKeys)
	}
}

func (v *survey) addNumber(sh *shape, value []byte, at place) {
	const safeLength = len("0.") + 14
	if rest, _ := cutDigits(bytes.TrimPrefix(value, []byte("-"))); len(rest) > 0 || string(value) == "-0" {
		sh.fraction.add(number, value, at)
		sh.longFraction = sh.longFraction || len(value) > safeLength || bytes.ContainsAny(rest, "eE")
	}
	v.addEvidence(&sh.numbers, value, at)
}

func (v *survey) addText(sh *shape, value []byte, at place) {
	blank := len(value) == 0 || (value[0] <= ' ' || value[0] == "\u00a0"[0]) && len(infer.Trim(value)) == 0
	if blank {
		sh.blank.add(text, value, at)
	}
	iso := looksLikeISO(value)
	if v.anyDates || iso {
		v.addEvidence(&sh.dates, value, at)
	} else {
		sh.undated.add(text, value, at)
	}
	// Whether to warn of unread dates goes by the first string, and by a few more that infer does not see.
	sampled := sh.kinds[text].count == 1 || sh.undated.seen() && sh.undated.count <= fewOddValues
	if sampled && !iso && !sh.prose {
		sh.prose = v.rules.KindOf(value) != infer.Date
	}
}

func (v *survey) addEvidence(evidence **infer.Evidence, value []byte, at place) {
	if *evidence == nil {
		*evidence = v.rules.Evidence("")
	}
	addValue(*evidence, value, at)
}

func addValue(evidence *infer.Evidence, value []byte, at place) {
	if evidence.Settled() {
		return
	}
	if len(value) == 0 || evidence.AddPlain(value, []infer.Span{{End: uint32(len(value))}}, 1) == 0 {
		evidence.Add(value, int64(at))
	}
}

// looksLikeISO keeps from infer the other spellings of dates, which in JSON stay strings.
func looksLikeISO(value []byte) bool {
	if len(value) < len("2006-01-02") || value[4] != '-' || value[7] != '-' || value[len(value)-1] == ' ' {
		return false
	}
	for _, c := range value {
		if c-'0' >= 10 && c != '-' && c != ':' && c != 'T' && c != ' ' && c != '.' && c != '+' && c != 'Z' {
			return false
		}
	}
	return true
}
