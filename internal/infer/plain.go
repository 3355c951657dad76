package infer

import (
	"encoding/binary"
	"math/bits"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// addPlain is the shortcut for short numbers and ISO dates, which make up most of a large file. It
// takes a value only once the full parser has seen its like, and it leaves the same evidence.
func (e *Evidence) addPlain(text []byte) bool {
	// Whole words are loaded, so the slice needs spare capacity.
	if len(text) == 0 || cap(text) < 2*8+1 {
		return false
	}
	if !e.numbers.plainIntegers {
		return e.moments.plainDates && e.addPlainDate(text)
	}
	if text[0] == '-' {
		text = text[1:]
	}
	size := len(text)
	if size == 0 || size > doubleDigits {
		return false
	}
	others := nonDigits(binary.LittleEndian.Uint64(text[:8]))
	if size > 8 {
		others |= nonDigits(binary.LittleEndian.Uint64(text[8:16])) << 8
	}
	others &= 1<<(size&15) - 1
	whole := bits.TrailingZeros(others | 1<<(size&15))
	if whole > 1 && text[0] == '0' {
		return false
	}
	if others == 0 {
		e.numbers.integerDigits = max(e.numbers.integerDigits, size)
	} else {
		if !e.numbers.plainFractions || others&(others-1) != 0 || text[whole] != '.' || whole == 0 || whole == size-1 {
			return false
		}
		reading := &e.numbers.readings[point]
		reading.wholeDigits = max(reading.wholeDigits, whole)
		reading.scale = max(reading.scale, size-whole-1)
	}
	e.kinds[Number].count++
	return true
}

func (e *Evidence) addPlainDate(text []byte) bool {
	const dateSize, timestampSize = len("2006-01-02"), len("2006-01-02 15:04:05")
	switch {
	case len(text) == dateSize && e.moments.plainDays:
	case len(text) >= timestampSize && len(text) == len(e.moments.plainTimestamp):
		if !hasPlainClock(text[dateSize:], e.moments.plainTimestamp[dateSize:]) {
			return false
		}
	default:
		return false
	}
	const dashes = 1<<4 | 1<<7
	if nonDigits(binary.LittleEndian.Uint64(text)) != dashes || text[4] != '-' || text[7] != '-' ||
		!isDigit(text[8]) || !isDigit(text[9]) || text[0] == '0' {
		return false
	}
	// The 29th of February is left to the full parser.
	month, day := twoDigits(text[5:]), twoDigits(text[8:])
	if month-1 >= 12 || day-1 >= monthDays[month-1] {
		return false
	}
	e.kinds[Date].count++
	return true
}

// hasPlainClock reports that text is a valid " 15:04:05…" with digits wherever the model has them.
func hasPlainClock(text []byte, model string) bool {
	const zoneStart = len(" 15:04:05")
	inZone := false
	for i, c := range text {
		inZone = inZone || i >= zoneStart && model[i] != '.' && !isDigit(model[i])
		if c != model[i] && (inZone || !isDigit(c) || !isDigit(model[i])) {
			return false
		}
	}
	return twoDigits(text[1:]) < 24 && text[4] < '6' && text[7] < '6'
}

func twoDigits(text []byte) uint {
	return uint(text[0]-'0')*10 + uint(text[1]-'0')
}

// nonDigits gives a bit for each byte of the word that is not a digit.
func nonDigits(word uint64) uint {
	offset := word ^ '0'*eachByte
	high := ((offset&^highBits + (0x80-10)*eachByte) | offset) & highBits
	return uint(high * 0x0002040810204081 >> 56)
}
