package infer

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

var (
	errNotNumber = errors.New("is not a number")
	errUnsure    = &Unsure{"may have a decimal mark or a thousands separator", "set `decimal` to \".\" or \",\""}
)

// SafeDigits is how many digits any whole number of this type may have, and Signed whether it may be negative.
func (t *Type) SafeDigits() (digits int, signed bool) {
	switch {
	case t.floatBits == 64:
		return doubleDigits, true
	case t.floatBits == 32:
		return 6, true
	case t.bounds.above != "":
		return len(t.bounds.above) - 1, t.bounds.below != "0"
	}
	return t.wholeDigits, true
}

// AppendNumber writes a number as SQL spells it, if the type holds it digit for digit.
func (s *Speller) AppendNumber(to, text []byte, t *Type) ([]byte, error) {
	n := &s.number
	if text = Trim(text); len(text) == 0 {
		return to, errNotNumber
	}
	if s.doubtful != "" && bytes.ContainsAny(text, s.doubtful) && n.parse(text, point) && n.parse(text, comma) {
		return to, errUnsure
	}
	if !n.parse(text, s.decimal) || n.group != "" && !s.typedByHand {
		if t.floatBits != 0 && isOneOf(text, infinities) {
			return append(to, bytes.ToLower(bytes.TrimPrefix(text, []byte("+")))...), nil
		}
		return to, errNotNumber
	}
	if !t.holdsNumber(n) {
		return to, t.whyNot(n)
	}
	if s.rules.decimal == unknownMark && n.group != "" {
		s.grouped.add(text, s.Line)
	}
	if s.rules.decimal == unknownMark && s.decimal == comma && n.fractional {
		s.commas.add(text, s.Line)
	}
	return n.appendTo(to, t.floatBits != 0), nil
}

func (t *Type) whyNot(n *number) error {
	digits, whole := n.significant()
	switch {
	case t.floatBits != 0:
		return fmt.Errorf("would be rounded as %s", t.name)
	case len(digits)-whole <= t.scale:
		return fmt.Errorf("is out of range for %s", t.name)
	case t.scale == 0:
		return fmt.Errorf("is not a whole number, as %s needs", t.name)
	}
	return fmt.Errorf("has more decimals than %s keeps", t.name)
}

// appendTo gives only a float an exponent or a negative zero.
func (n *number) appendTo(to []byte, float bool) []byte {
	digits, whole := n.significant()
	if n.sign == '-' && (float || len(digits) > 0) {
		to = append(to, '-')
	}
	switch {
	case len(digits) == 0:
		return append(to, '0')
	case float:
		return strconv.AppendInt(append(append(append(to, "0."...), digits...), 'e'), int64(whole), 10)
	case whole >= len(digits):
		return appendZeros(append(to, digits...), whole-len(digits))
	case whole > 0:
		return append(append(append(to, digits[:whole]...), '.'), digits[whole:]...)
	}
	return append(appendZeros(append(to, "0."...), -whole), digits...)
}

func appendZeros(to []byte, count int) []byte {
	for range count {
		to = append(to, '0')
	}
	return to
}
