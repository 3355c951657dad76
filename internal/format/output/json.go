package output

import (
	"bufio"
	"io"
)

// Filter copies a stream, changing it on the way.
type Filter func(to io.Writer, from io.Reader) error

// quoteNonFinite turns the bare NaN, Infinity and -Infinity that DuckDB writes into strings, which
// keeps the JSON valid and keeps them apart from null.
func quoteNonFinite(to io.Writer, from io.Reader) error {
	in, out := bufio.NewReaderSize(from, 1<<16), bufio.NewWriterSize(to, 1<<16)
	inString, escaped := false, false
	for {
		b, err := in.ReadByte()
		if err == io.EOF {
			return out.Flush()
		} else if err != nil {
			return err
		}
		switch {
		case escaped:
			escaped = false
		case inString:
			escaped, inString = b == '\\', b != '"'
		case b == '"':
			inString = true
		case b == 'N' || b == 'I' || b == '-':
			if word := takeNonFinite(b, in); word != "" {
				if _, err := out.WriteString(`"` + word + `"`); err != nil {
					return err
				}
				continue
			}
		}
		if err := out.WriteByte(b); err != nil {
			return err
		}
	}
}

// takeNonFinite consumes the rest of the word that begins with first, if it is one of the three.
func takeNonFinite(first byte, in *bufio.Reader) string {
	for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
		if rest, _ := in.Peek(len(word) - 1); word[0] == first && string(rest) == word[1:] {
			_, _ = in.Discard(len(rest)) // the bytes are in the buffer
			return word
		}
	}
	return ""
}
