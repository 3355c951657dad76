package json

import "penstock/internal/infer"

// merge takes in the values of another shape, which is then spent.
func (sh *shape) merge(other *shape) *shape {
	if sh == nil {
		return other
	} else if other == nil {
		return sh
	}
	for k := range sh.kinds {
		sh.kinds[k].merge(other.kinds[k])
	}
	sh.inputs.Or(&sh.inputs, &other.inputs)
	sh.numbers, sh.dates = mergeEvidence(sh.numbers, other.numbers), mergeEvidence(sh.dates, other.dates)
	sh.fraction.merge(other.fraction)
	sh.longFraction = sh.longFraction || other.longFraction
	sh.undated.merge(other.undated)
	sh.prose = sh.prose || other.prose
	sh.blank.merge(other.blank)
	sh.items = sh.items.merge(other.items)
	sh.members += other.members
	sh.repeated.merge(other.repeated)
	if sh.values != nil || other.values != nil {
		sh.becomeMap()
		other.becomeMap()
		sh.values.merge(other.values)
		return sh
	}
	sh.mergeFields(other)
	if sh.looksLikeMap(forFields) {
		sh.becomeMap()
	}
	return sh
}

func (sh *shape) mergeFields(other *shape) {
	next := map[string]*field{} // for the keys that come again
	for _, theirs := range other.fields {
		ours, again := next[theirs.key]
		if !again {
			ours = sh.byKey[theirs.key]
		}
		if ours == nil {
			ours = sh.addField(theirs.key, theirs.at)
		}
		ours.merge(theirs.shape)
		ours.spellings.together = ours.spellings.together || theirs.spellings.together
		next[theirs.key] = ours.again
	}
}

func mergeEvidence(ours, theirs *infer.Evidence) *infer.Evidence {
	if ours == nil {
		return theirs
	} else if theirs != nil {
		ours.Merge(theirs)
	}
	return ours
}

// keyLimits make maps of objects with more than the most keys, or with many that are seldom the same.
type keyLimits struct{ most, many int64 }

var (
	forColumns = keyLimits{most: 10_000, many: 2_000}
	forFields  = keyLimits{most: 1_000, many: 200}
)

const sparseFactor = 10

func (sh *shape) looksLikeMap(limits keyLimits) bool {
	keys := int64(len(sh.fields))
	return keys > limits.most || keys > limits.many && sh.members*sparseFactor < keys*sh.kinds[object].count
}

func (sh *shape) becomeMap() {
	if sh.values != nil {
		return
	}
	sh.values = &shape{}
	for _, f := range sh.fields {
		sh.values.merge(f.shape)
	}
	sh.fields, sh.byKey, sh.byFolded = nil, nil, nil
}
