package infer

import (
	"encoding/binary"
	"math/bits"
)

const (
	eachByte = 0x0101010101010101
	wordSize = 8

	// Added to a byte's difference from a pattern, these set its high bit if that is over 9, or over 0.
	digitLimit = 0x80 - 10
	exactLimit = 0x80 - 1
)

// Span is where a value lies in a buffer.
type Span struct{ Start, End uint32 }

// AddPlain is a shortcut for the short numbers and ISO dates that make up most of a large file. It
// adds every stride-th span until one needs Add, and gives how many it took. It takes a value only
// once Add has seen its like, and leaves the evidence that Add would.
func (e *Evidence) AddPlain(data []byte, spans []Span, stride int) int {
	var kind Kind
	var taken int
	// Whole words are loaded, past the end of a value.
	data = data[:cap(data)]
	switch {
	case !e.shortcuts:
	case e.numbers.plainIntegers:
		kind, taken = Number, e.numbers.countRegular(data, spans, stride)
		taken += e.numbers.addPlainNumbers(data, spans[min(taken*stride, len(spans)):], stride)
	case e.moments.plainDays || e.moments.plainTimestamp != "":
		kind, taken = Date, e.moments.countPlainDates(data, spans, stride)
	}
	e.kinds[kind].count += int64(taken)
	return taken
}

// countRegular hurries over unsigned numbers that fit a word and have the column's scale.
func (e *numberEvidence) countRegular(data []byte, spans []Span, stride int) (taken int) {
	pattern, limits := uint64('0'*eachByte), uint64(digitLimit*eachByte)
	shortest, longest := 1, e.integerDigits
	if r := &e.readings[point]; e.plainFractions {
		if r.scale < 1 || r.scale > wordSize-2 {
			return 0
		}
		shift := 8 * (wordSize - 1 - r.scale)
		pattern, limits = pattern^('0'^'.')<<shift, limits^(digitLimit^exactLimit)<<shift
		shortest, longest = r.scale+2, r.scale+1+r.wholeDigits
	}
	longest = min(longest, wordSize)
	for i := 0; i < len(spans); i += stride {
		end := int(spans[i].End)
		size := end - int(spans[i].Start)
		if size < shortest || size > longest || end < wordSize {
			break
		}
		// The word ends where the value does, and the shift drops what precedes the value.
		shift := (64 - 8*size) & 63
		offsets := (binary.LittleEndian.Uint64(data[end-wordSize:end]) ^ pattern) >> shift
		if exceeds(offsets, limits>>shift) != 0 || size > shortest && byte(offsets) == 0 {
			break
		}
		taken++
	}
	return taken
}

// addPlainNumbers takes any sign and scale, in up to two words.
func (e *numberEvidence) addPlainNumbers(data []byte, spans []Span, stride int) (taken int) {
	reading := &e.readings[point]
	for i := 0; i < len(spans); i += stride {
		start, end := int(spans[i].Start), int(spans[i].End)
		if start+1+2*wordSize > len(data) {
			break
		}
		if data[start] == '-' {
			start++
		}
		text, size := (*[2 * wordSize]byte)(data[start:]), end-start
		if uint(size-1) >= doubleDigits {
			break
		}
		others := nonDigits(text[:])
		if size > wordSize {
			others |= nonDigits(text[wordSize:]) << wordSize
		}
		past := uint(1) << (size & 15)
		others &= past - 1
		whole := bits.TrailingZeros(others | past)
		if text[0] == '0' && whole > 1 {
			break
		}
		if scale := size - whole - 1; others == 0 {
			e.integerDigits = max(e.integerDigits, size)
		} else if others&(others-1) != 0 || text[whole&15] != '.' || whole == 0 || scale == 0 || !e.plainFractions {
			break
		} else if whole > reading.wholeDigits || scale > reading.scale {
			break
		}
		taken++
	}
	return taken
}

func (e *momentEvidence) countPlainDates(data []byte, spans []Span, stride int) (taken int) {
	const (
		dateSize = len("2006-01-02")
		zeros    = 0x2d30302d30303030 // "0000-00-"
		limits   = 0x7f767e7f76767676 // the same, as limits
	)
	for i := 0; i < len(spans); i += stride {
		text := data[spans[i].Start:spans[i].End]
		if len(text) != dateSize || !e.plainDays {
			if len(text) <= dateSize || len(text) != len(e.plainTimestamp) || !isPlainClock(text[dateSize:], e.plainTimestamp[dateSize:]) {
				break
			}
		}
		word := binary.LittleEndian.Uint64(text) ^ zeros
		month := uint(byte(word>>40))*10 + uint(byte(word>>48))
		if exceeds(word, limits) != 0 || byte(word) == 0 || !isDigit(text[9]) {
			break
		}
		// The 29th of February is left to Add.
		if month-1 >= 12 || twoDigits(text[8], text[9])-1 >= monthDays[month-1] {
			break
		}
		taken++
	}
	return taken
}

// isPlainClock reports that text is a valid " 15:04:05…" with the form and the zone of the model.
func isPlainClock(text []byte, model string) bool {
	const secondsEnd = len(" 15:04:05")
	inZone := false
	for i, c := range text {
		inZone = inZone || i >= secondsEnd && model[i] != '.' && !isDigit(model[i])
		if c != model[i] && (inZone || !isDigit(c) || !isDigit(model[i])) {
			return false
		}
	}
	return twoDigits(text[1], text[2]) < 24 && text[4] < '6' && text[7] < '6'
}

func twoDigits(tens, ones byte) uint {
	return uint(tens-'0')*10 + uint(ones-'0')
}

// exceeds sets the high bit of each byte that is past its limit. It may also set that of a byte after
// one that is not ASCII, which is itself past any limit.
func exceeds(offsets, limits uint64) uint64 {
	return (offsets + limits | offsets) & (0x80 * eachByte)
}

// nonDigits gives a bit for each of the first eight bytes that is not a digit.
func nonDigits(text []byte) uint {
	const gatherHighBits = 0x0002040810204081
	return uint(exceeds(binary.LittleEndian.Uint64(text)^'0'*eachByte, digitLimit*eachByte) * gatherHighBits >> 56)
}
