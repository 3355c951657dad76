package infer

// customs are how a file writes its numbers.
type customs struct {
	decimal     mark
	commaLikely bool
}

// agreed gives the decimal mark and the order of day and month that the unambiguous columns agree on.
func agreed(evidence []*Evidence) (mark, order) {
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
	return numbers.provenMark(), moments.provenOrder()
}

// customsOfParts settles the decimal mark by file, since files of one pattern may come from several
// programs. A file that shows no mark follows those of its own form, and is then called borrowed.
func customsOfParts(parts []Part) (all []customs, borrowed []bool) {
	all, borrowed = make([]customs, len(parts)), make([]bool, len(parts))
	shown := map[customs]bool{}
	for i, part := range parts {
		decimal, _ := agreed(part.Evidence)
		all[i] = customs{decimal: decimal, commaLikely: part.CommaLikely}
		shown[all[i]] = true
	}
	for i, own := range all {
		points := shown[customs{decimal: point, commaLikely: own.commaLikely}]
		commas := shown[customs{decimal: comma, commaLikely: own.commaLikely}]
		if borrowed[i] = own.decimal == unknownMark && points != commas; borrowed[i] {
			all[i].decimal = point
			if commas {
				all[i].decimal = comma
			}
		}
	}
	return all, borrowed
}

// unusual reports a decimal mark that the file's form does not suggest.
func (c customs) unusual() bool {
	return (c.decimal == comma) != c.commaLikely
}
