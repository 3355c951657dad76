package json

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"penstock/internal/infer"
)

// sighting counts the values of some sort and keeps the first.
type sighting struct {
	count int64
	at    place
	text  string // as a message shows it
}

func (s *sighting) add(k kind, value []byte, at place) {
	if s.count++; s.count == 1 {
		if s.at, s.text = at, fmt.Sprintf("%.60s", value); k == text {
			s.text = fmt.Sprintf("%q", s.text)
		}
	}
}

func (s *sighting) merge(other sighting) {
	if other.seen() && (!s.seen() || other.at < s.at) {
		s.at, s.text = other.at, other.text
	}
	s.count += other.count
}

func (s sighting) seen() bool {
	return s.count > 0
}

// shape is what the values at one position in the records have shown.
type shape struct {
	kinds  [null + 1]sighting
	inputs big.Int // a bit for each file that has such a value

	numbers, dates *infer.Evidence
	fraction       sighting // numbers that DuckDB parses as DOUBLE, whatever the column's type
	longFraction   bool     // and one that may lose digits by it
	undated, blank sighting // strings
	prose          bool     // a sampled string is no date in any spelling

	items *shape // of the arrays

	fields   []*field
	byKey    map[string]*field
	byFolded map[string]*spellings
	members  int64    // of all the objects
	values   *shape   // takes the place of the fields once the objects count as maps
	repeated sighting // a key that one object has twice

	plan
}

// field is a key of an object. A key that an object has twice makes two fields.
type field struct {
	*shape
	key, name string
	at        place
	again     *field
	object    int64 // the last one that had it
	spellings *spellings
}

// spellings join the keys that differ only in letter case.
type spellings struct {
	first    *field
	object   int64
	together bool // one object has two of them, so they mean different things
}

// lookUp finds the field for a key of the numbered object. Keys tend to keep their position.
func (sh *shape) lookUp(key []byte, position int, object int64) *field {
	var f *field
	if position < len(sh.fields) && sh.fields[position].key == string(key) && !sh.repeated.seen() {
		f = sh.fields[position]
	} else {
		f = sh.byKey[string(key)]
	}
	for f != nil && f.object == object {
		f = f.again
	}
	if f != nil {
		f.object = object
	}
	return f
}

func (sh *shape) addField(key string, at place) *field {
	if sh.byKey == nil {
		sh.byKey, sh.byFolded = map[string]*field{}, map[string]*spellings{}
	}
	f, folded := &field{shape: &shape{}, key: key, at: at}, strings.ToLower(key)
	if sh.byFolded[folded] == nil {
		sh.byFolded[folded] = &spellings{first: f}
	}
	f.spellings = sh.byFolded[folded]
	if last := sh.byKey[key]; last == nil {
		sh.byKey[key] = f
	} else {
		for last.again != nil {
			last = last.again
		}
		last.again = f
		sh.repeated.add(text, []byte(key), at)
	}
	sh.fields = append(sh.fields, f)
	return f
}

// present lists the kinds of value that were seen, but for null.
func (sh *shape) present() []kind {
	var kinds []kind
	for k := range null {
		if sh.kinds[k].seen() {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// otherThan sums up the values that are neither null nor of the given kinds.
func (sh *shape) otherThan(kinds ...kind) sighting {
	var others sighting
	for k := range null {
		if !slices.Contains(kinds, k) {
			others.merge(sh.kinds[k])
		}
	}
	return others
}

// count gives the number of shapes that pass a test, among this one and those inside it.
func (sh *shape) count(test func(*shape) bool) int {
	if sh == nil {
		return 0
	}
	total := sh.items.count(test) + sh.values.count(test)
	for _, f := range sh.fields {
		total += f.count(test)
	}
	if test(sh) {
		total++
	}
	return total
}
