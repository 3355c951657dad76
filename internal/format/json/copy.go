package json

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"penstock/internal/tabular"
)

// converter is the pass that follows the plan: it writes each record as DuckDB should see it, and
// gathers the values of declared types on the way.
type converter struct {
	*scanner
	file    *file
	objects int64
	record  []byte
	scratch []byte
}

// convert copies the file if DuckDB cannot read it as it is, and checks it against declared types.
func (p *planner) convert(ctx context.Context, f *file, t *table) error {
	if !t.covers(f) {
		return nil
	}
	f.warnOfMending()
	f.copied = t.empty || f.form.Foreign || f.form.Marked || f.format() == "" || f.mendedLine != 0 || p.toCopy.Bit(f.index) == 1
	if !f.copied {
		if len(p.declared) == 0 {
			return nil
		}
		_, err := f.writeRecords(ctx, t.root, io.Discard)
		return err
	}
	out, err := os.Create(f.CopyPath)
	if err != nil {
		return err
	}
	if f.longest, err = f.writeRecords(ctx, t.root, out); err != nil {
		return errors.Join(err, out.Close(), os.Remove(f.CopyPath))
	}
	return out.Close()
}

func (f *file) warnOfMending() {
	if f.mendedLine != 0 {
		f.notes = append(f.notes, tabular.Note{
			Warning: true, Line: f.mendedLine,
			Message: `a string has half of a surrogate pair, such as \ud83d, which is no character; each is read as U+FFFD`,
		})
	}
}

func (f *file) writeRecords(ctx context.Context, root *shape, to io.Writer) (longest int64, err error) {
	// Each pass numbers its objects apart from all others, so that fields need no reset.
	c := &converter{file: f, objects: -int64(f.place(1))}
	out := bufio.NewWriterSize(to, readSize)
	_, err = f.eachRecord(ctx, nil, func(s *scanner) {
		c.scanner = s
		c.record = append(c.appendPlanned(c.record[:0], root), '\n')
		longest = max(longest, int64(len(c.record)))
		if _, err := out.Write(c.record); err != nil {
			s.stop(err)
		}
	})
	if err != nil {
		return 0, err
	}
	return longest, out.Flush()
}

func (c *converter) appendPlanned(to []byte, sh *shape) []byte {
	switch next := c.peek(); {
	case next == '[' && sh.form == asList:
		return c.appendArray(to, sh.items)
	case next == '{' && sh.form == asMap:
		return c.appendObject(to, sh.values)
	case next == '{' && sh.form == asStruct:
		return c.appendStruct(to, sh)
	case next == '[' && sh.form == asWritten:
		return c.appendArray(to, &unplanned)
	case next == '{' && sh.form == asWritten:
		return c.appendObject(to, &unplanned)
	case next == '[', next == '{', next != 'n' && sh.form == asJSONText:
		c.scratch = c.appendPlanned(c.scratch[:0], &unplanned)
		return AppendString(to, c.scratch)
	}
	k, value := c.readScalar()
	if k != null && sh.check != nil {
		addValue(sh.check, value, c.file.place(c.line))
	}
	if k == text || k != null && sh.form == asText {
		return AppendString(to, value)
	}
	return append(to, value...)
}

// unplanned values are written as they are.
var unplanned shape

func (c *converter) appendArray(to []byte, items *shape) []byte {
	to = append(to, '[')
	for i := range c.items(']') {
		to = c.appendPlanned(appendComma(to, i), items)
	}
	return append(to, ']')
}

func (c *converter) appendObject(to []byte, values *shape) []byte {
	to = append(to, '{')
	for i := range c.items('}') {
		to = append(AppendString(appendComma(to, i), c.readKey()), ':')
		to = c.appendPlanned(to, values)
	}
	return append(to, '}')
}

func (c *converter) appendStruct(to []byte, sh *shape) []byte {
	c.objects--
	object := c.objects
	to = append(to, '{')
	for i := range c.items('}') {
		f := sh.lookUp(c.readKey(), i, object)
		if f == nil {
			c.fail("run again when it is complete", "the file changed while it was read")
			break
		}
		to = append(AppendString(appendComma(to, i), f.name), ':')
		to = c.appendPlanned(to, f.shape)
	}
	return append(to, '}')
}

func appendComma(to []byte, position int) []byte {
	if position == 0 {
		return to
	}
	return append(to, ',')
}

// AppendString writes UTF-8 text as a JSON string.
func AppendString[Text string | []byte](to []byte, value Text) []byte {
	to = append(to, '"')
	for i := range len(value) {
		if c := value[i]; c >= ' ' && c != '"' && c != '\\' {
			to = append(to, c)
		} else if short := strings.IndexByte(escapedBytes, c); short >= 0 {
			to = append(to, '\\', escapeLetters[short])
		} else {
			to = fmt.Appendf(to, `\u%04X`, c)
		}
	}
	return append(to, '"')
}
