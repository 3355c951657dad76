package output

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"penstock/internal/disk"
)

func finishJSON(ctx context.Context, to io.Writer, parts []Part) (notes []string, err error) {
	var quoted int
	err = reading(parts[0].Path, func(from io.Reader) (err error) {
		quoted, err = quoteNonFinite(to, disk.Cancellable(ctx, from))
		return err
	})
	if quoted > 0 {
		notes = []string{fmt.Sprintf("JSON has no NaN or Infinity, so such numbers are written as strings (%d in all)", quoted)}
	}
	return notes, err
}

// quoteNonFinite turns the bare NaN, Infinity and -Infinity that DuckDB writes into strings, which
// keeps the JSON valid and keeps them apart from null.
func quoteNonFinite(to io.Writer, from io.Reader) (quoted int, err error) {
	in, out := bufio.NewReaderSize(from, 1<<16), bufio.NewWriterSize(to, 1<<16)
	inString, escaped := false, false
	for {
		b, err := in.ReadByte()
		if err == io.EOF {
			return quoted, out.Flush()
		} else if err != nil {
			return 0, err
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
					return 0, err
				}
				quoted++
				continue
			}
		}
		if err := out.WriteByte(b); err != nil {
			return 0, err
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
