package infer

import (
	"bytes"
	"net/netip"
	"strconv"
)

// mark is a decimal mark. Whichever of the two is not the decimal mark may separate thousands.
type mark int

const (
	point mark = iota
	comma
	unknownMark
)

const (
	doubleDigits  = 15 // any number this long survives a DOUBLE
	decimalDigits = 38
	minusSign     = "−"
)

var (
	decimalMarks = [...]string{point: ".", comma: ","}
	groupMarks   = [...][]string{
		point: {",", " ", "'", "’", "\u00a0", "\u202f"},
		comma: {".", " ", "'", "’", "\u00a0", "\u202f"},
	}
	infinities = []string{"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "nan"}
)

// number is a value as read with one decimal mark.
type number struct {
	digits     []byte // those before the mark, then those after it
	whole      int    // how many are before it
	exponent   int
	sign       byte
	fractional bool // has a mark or an exponent
	scientific bool
	group      string // the thousands separator, if any
	typeset    bool   // has a typographic minus sign
}

// parse reads text into n, reusing the space of n.digits.
func (n *number) parse(text []byte, decimal mark) bool {
	*n = number{digits: n.digits[:0]}
	if text[0] == '-' || text[0] == '+' {
		n.sign, text = text[0], text[1:]
	} else if rest, ok := cutPrefix(text, minusSign); ok {
		n.sign, n.typeset, text = '-', true, rest
	}
	text, ok := n.parseGroups(n.takeDigits(text), decimal)
	if !ok {
		return false
	}
	n.whole = len(n.digits)
	if rest, ok := cutPrefix(text, decimalMarks[decimal]); ok {
		// "1." is more often an ordinal than a number.
		if text = n.takeDigits(rest); len(n.digits) == n.whole {
			return false
		}
		n.fractional = true
	}
	if len(text) > 1 && len(text) <= len("e-308") && text[0]|0x20 == 'e' {
		exponent, err := strconv.Atoi(string(text[1:]))
		n.exponent, n.fractional, n.scientific = exponent, true, true
		return err == nil && len(n.digits) > 0 && n.group == ""
	}
	return len(text) == 0 && len(n.digits) > 0
}

// parseGroups reads the rest of a whole part such as 1,234,567 or the Indian 12,34,567.
func (n *number) parseGroups(text []byte, decimal mark) (rest []byte, ok bool) {
	if len(text) == 0 || len(n.digits) == 0 || len(n.digits) > 3 || n.digits[0] == '0' {
		return text, true
	}
	for _, group := range groupMarks[decimal] {
		size := len(n.digits)
		for indian := group == "," && size < 3; ; indian = indian && size == 2 {
			after, found := cutPrefix(text, group)
			if !found {
				break
			}
			before := len(n.digits)
			text, n.group = n.takeDigits(after), group
			if size = len(n.digits) - before; size != 3 && (size != 2 || !indian) {
				return nil, false
			}
		}
		if n.group != "" {
			return text, size == 3
		}
	}
	return text, true
}

func (n *number) takeDigits(text []byte) []byte {
	size := countDigits(text)
	n.digits = append(n.digits, text[:size]...)
	return text[size:]
}

// isCode reports a leading zero, or the plus sign of a telephone number.
func (n *number) isCode() bool {
	return n.whole > 1 && n.digits[0] == '0' || n.sign == '+' && !n.fractional && n.whole >= 8
}

// isAddress reports an IP address, which can pass for a number with points between its thousands.
func isAddress(text []byte) bool {
	if len(text) < len("1.100.100.100") || text[len(text)-4] != '.' || text[len(text)-8] != '.' {
		return false
	}
	_, err := netip.ParseAddr(string(text))
	return err == nil
}

// significant gives the digits without outer zeros, and how many of them precede the mark.
func (n *number) significant() (digits []byte, whole int) {
	digits = bytes.TrimLeft(n.digits, "0")
	if len(digits) == 0 {
		return nil, 0
	}
	return bytes.TrimRight(digits, "0"), n.whole + n.exponent - (len(n.digits) - len(digits))
}

// survives reports that a float of the given size prints back every digit of n.
func (n *number) survives(bitSize int) bool {
	if bitSize == 64 && len(n.digits) <= doubleDigits && !n.scientific {
		return true
	}
	digits, whole := n.significant()
	if len(digits) == 0 {
		return true
	}
	// Programs print floats with up to 17 digits, or with more in scientific notation.
	if len(digits) > 17 && !n.scientific {
		return false
	}
	var space [2][48]byte
	written := append(append(append(space[0][:0], '.'), digits...), 'e')
	value, err := strconv.ParseFloat(string(strconv.AppendInt(written, int64(whole), 10)), bitSize)
	if err != nil {
		return false
	}
	prints := func(precision int) bool {
		printed := strconv.AppendFloat(space[1][:0], value, 'e', precision, bitSize)
		return printed[0] == digits[0] && bytes.HasPrefix(printed[2:], digits[1:]) && (precision >= 0 || printed[len(digits)+1] == 'e')
	}
	// At a power of two, the shortest spelling may not be the nearest of its length.
	return prints(len(digits)-1) || len(digits) > 1 && prints(-1)
}

// within reports that a whole number lies between two bounds, each given as the digits of its size.
func (n *number) within(bounds integerBounds) bool {
	limit := bounds.above
	if n.sign == '-' {
		limit = bounds.below
	}
	digits, whole := n.significant()
	return whole < len(limit) || whole == len(limit) && string(digits) <= limit
}

func countDigits(text []byte) int {
	for i, c := range text {
		if !isDigit(c) {
			return i
		}
	}
	return len(text)
}

func cutPrefix(text []byte, prefix string) ([]byte, bool) {
	if len(text) < len(prefix) || text[0] != prefix[0] || string(text[:len(prefix)]) != prefix {
		return text, false
	}
	return text[len(prefix):], true
}
