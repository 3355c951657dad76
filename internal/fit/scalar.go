package fit

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"penstock/internal/format/json"
	"penstock/internal/infer"
)

var (
	errNotUUID = errors.New("is not a UUID")
	errEpoch   = errors.New("is a number, which could count seconds or milliseconds; send a date such as 2026-12-31T23:59:59Z")
)

// scalar converts the JSON scalar that was just read.
func (c *checker) scalar(s *shape) error {
	switch quoted := c.raw[0] == '"'; {
	case c.flaw != nil:
		return misfitValue(c.text, c.flaw)
	case quoted && s.kind == textKind, !quoted && s.kind == numberKind && s.takesAsItIs(c.raw),
		s.kind == booleanKind && (c.raw[0] == 't' || c.raw[0] == 'f'):
		c.out = append(c.out, c.raw...)
		return nil
	case !quoted && s.kind == momentKind && isDigit(c.raw[len(c.raw)-1]) && !c.hasDateFormat:
		return misfitValue(c.text, errEpoch)
	}
	return c.fromText(s, c.text)
}

// takesAsItIs reports a JSON number that is too short to need a closer look.
func (s *shape) takesAsItIs(word []byte) bool {
	if word[0] == '-' {
		// A float keeps the sign of -0, which DuckDB reads as an integer.
		if word = word[1:]; !s.signed || len(word) == 1 && word[0] == '0' {
			return false
		}
	}
	longest := s.wholeDigits
	for _, b := range word {
		if b == '.' {
			longest = s.digits + 1
		} else if !isDigit(b) {
			return false
		}
	}
	return len(word) <= longest
}

// fromText converts valid UTF-8. Equal values come out alike, so that a map's keys can be compared.
func (c *checker) fromText(s *shape, text []byte) (err error) {
	switch s.kind {
	case textKind:
		c.out = json.AppendString(c.out, text)
	case enumKind:
		if c.out = json.AppendString(c.out, text); !s.labels[string(text)] {
			err = fmt.Errorf("is not in %.200s", s.name)
		}
	case booleanKind:
		var value bool
		value, err = infer.ParseBoolean(text)
		c.out = strconv.AppendBool(c.out, value)
	case numberKind:
		c.out, err = c.speller.AppendNumber(append(c.out, '"'), text, s.scalar)
		c.out = append(c.out, '"')
	case momentKind:
		c.out, err = c.speller.AppendMoment(append(c.out, '"'), text, s.scalar, c.zone)
		c.out = append(c.out, '"')
	case uuidKind:
		c.out, err = appendUUID(append(c.out, '"'), infer.Trim(text))
		c.out = append(c.out, '"')
	default:
		err = fmt.Errorf("is not %.100s", s.name)
	}
	if err != nil {
		return misfitValue(text, err)
	}
	return nil
}

// appendUUID takes one with or without its hyphens and braces.
func appendUUID(to, text []byte) ([]byte, error) {
	if len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	var id [16]byte
	hyphens, rest := len(text) > 2*len(id), id[:]
	for i, size := range [...]int{4, 2, 2, 2, 6} {
		found := true
		if i > 0 {
			if to = append(to, '-'); hyphens {
				text, found = bytes.CutPrefix(text, []byte("-"))
			}
		}
		if !found || len(text) < 2*size {
			return to, errNotUUID
		}
		if _, err := hex.Decode(rest, text[:2*size]); err != nil {
			return to, errNotUUID
		}
		to, text, rest = hex.AppendEncode(to, rest[:size]), text[2*size:], rest[size:]
	}
	if len(text) > 0 {
		return to, errNotUUID
	}
	return to, nil
}

func isDigit(b byte) bool { return b-'0' < 10 }
