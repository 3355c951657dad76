package present

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// value is a part of a JSON file. Until it is changed, it is written back just as it was read.
// Keys match in any letter case. They can repeat after a merge, and the last one then counts.
type value struct {
	key string
	// keyText and text are as written, at the offsets keyAt and at.
	keyText, text string
	keyAt, at     int
	// parts are an object's members, or a list's items.
	parts   []*value
	changed bool
}

func newObject(members ...*value) *value { return &value{text: "{}", parts: members, changed: true} }

var lineBreak = regexp.MustCompile(`\n\s*`)

// newValue is data on one line.
func newValue(data any) *value {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(data) // only a chart can fail, and its text is checked
	return &value{text: lineBreak.ReplaceAllString(strings.ReplaceAll(text.String(), ",\n", ", \n"), "")}
}

func parseValid(text string) *value {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return grow(decoder, text)
}

// grow reads the next value of a text that is known to be valid.
func grow(decoder *json.Decoder, text string) *value {
	v := &value{at: len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n,:"))}
	token, _ := decoder.Token()
	if opening, nests := token.(json.Delim); nests {
		for decoder.More() {
			part := grow(decoder, text)
			if opening == '{' {
				key := part
				part = grow(decoder, text)
				part.key, part.keyText, part.keyAt = key.string(), key.text, key.at
			}
			v.parts = append(v.parts, part)
		}
		_, _ = decoder.Token()
	}
	v.text = text[v.at:decoder.InputOffset()]
	return v
}

func (v *value) isObject() bool { return v.text[0] == '{' }
func (v *value) isNull() bool   { return v.text == "null" }

// string is empty for anything but text.
func (v *value) string() (text string) {
	_ = json.Unmarshal([]byte(v.text), &text) // Check tells of a wrong type
	return text
}

func (v *value) under(key string) *value {
	v.key, v.keyText = key, newValue(key).text
	return v
}

// members lists those of the objects that a path leads to.
func (v *value) members(path ...string) (members []*value) {
	if !v.isObject() {
		return nil
	} else if len(path) == 0 {
		return v.parts
	}
	for _, found := range v.find(path[0]) {
		members = append(members, found.members(path[1:]...)...)
	}
	return members
}

func (v *value) find(key string) []*value { return named(v.members(), key) }

func named(members []*value, key string) (found []*value) {
	for _, member := range members {
		if strings.EqualFold(member.key, key) {
			found = append(found, member)
		}
	}
	return found
}

// last is nil if there are none.
func last(values []*value) *value {
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

// latest leaves out the members whose keys come again.
func latest(members []*value) (kept []*value) {
	seen := map[string]bool{}
	for _, member := range slices.Backward(members) {
		if key := strings.ToLower(member.key); !seen[key] {
			seen[key], kept = true, append(kept, member)
		}
	}
	return kept
}

// set replaces a member, or drops it for nil.
func (v *value) set(key string, member *value) {
	v.drop(func(old *value) bool { return strings.EqualFold(old.key, key) })
	if member != nil {
		v.text, v.parts, v.changed = "{}", append(v.parts, member.under(key)), true
	}
}

func (v *value) drop(unwanted func(*value) bool) {
	before := len(v.parts)
	v.parts = slices.DeleteFunc(v.parts, unwanted)
	v.changed = v.changed || len(v.parts) < before
}

// settle takes note of the members that have changed, and drops those that are left empty.
func (v *value) settle() {
	v.changed = v.changed || slices.ContainsFunc(v.parts, func(member *value) bool { return member.changed })
	v.drop(func(member *value) bool { return member.changed && len(member.parts) == 0 })
}

// format gives each member of a changed object a line, in order, so that one change is one small diff.
func (v *value) format(indent string) string {
	if !v.changed {
		return v.text
	} else if len(v.parts) == 0 {
		return "{}"
	}
	var lines []string
	for _, member := range slices.SortedStableFunc(slices.Values(v.parts), byKey) {
		lines = append(lines, indent+"  "+member.keyText+": "+member.format(indent+"  "))
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}

// byKey ignores letter case, so that of two keys that match, the last stays last.
func byKey(a, b *value) int { return cmp.Compare(strings.ToLower(a.key), strings.ToLower(b.key)) }
