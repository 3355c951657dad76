package xlsx

import "bytes"

// cutAttribute takes the first of some attributes. The name is empty if there is none.
func cutAttribute(attributes []byte) (name, value, rest []byte) {
	for equals, c := range attributes {
		if c != '=' {
			continue
		}
		for open := equals + 1; open < len(attributes); open++ {
			if quote := attributes[open]; quote > ' ' {
				value, rest, _ = bytes.Cut(attributes[open+1:], attributes[open:open+1])
				return bytes.TrimSpace(attributes[:equals]), value, rest
			}
		}
	}
	return nil, nil, nil
}

// attribute gives the value of an attribute of the tag, whatever its prefix.
func (s *scanner) attribute(wanted string) string {
	for name, value, rest := cutAttribute(s.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		if string(name[bytes.IndexByte(name, ':')+1:]) == wanted && !bytes.HasPrefix(name, []byte("xmlns:")) {
			return string(s.finishText(appendUnescaped(nil, value), 0))
		}
	}
	return ""
}

func isTrue[T string | []byte](value T) bool {
	return string(value) == "1" || string(value) == "true"
}
