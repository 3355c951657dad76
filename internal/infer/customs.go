package infer

// customs are the conventions that a table's unambiguous columns agree on.
type customs struct {
	decimal     mark
	first       order
	commaLikely bool
}

func customsOf(evidence []*Evidence, commaLikely bool) customs {
	var numbers numberEvidence
	var moments momentEvidence
	for _, e := range evidence {
		switch e.values() {
		case e.kinds[Number].count:
			numbers.merge(&e.numbers)
		case e.kinds[Date].count:
			moments.merge(&e.moments)
		}
	}
	return customs{decimal: numbers.provenMark(), first: moments.provenOrder(), commaLikely: commaLikely}
}
