package xlsxout

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

const bufferSize = 256 << 10

var quoteMark = []byte{'"'}

// eachRow passes on the rows of a sheet's scratch file, numbered from 1. A nil field is NULL.
// encoding/csv will not do: it drops blank lines and carriage returns, and takes "" for NULL.
func (s Sheet) eachRow(ctx context.Context, visit func(row int64, fields [][]byte) error) error {
	file, err := os.Open(s.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // nothing was written
	in := bufio.NewReaderSize(file, bufferSize)
	var record []byte
	var fields [][]byte
	for row := int64(1); ctx.Err() == nil; row++ {
		record, err = appendRecord(record[:0], in)
		if errors.Is(err, io.EOF) && len(record) == 0 && row > s.Rows {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if fields = appendFields(fields[:0], record); err != nil || row > s.Rows || len(fields) != len(s.Columns) {
			return fmt.Errorf("the scratch file does not match the table at row %d", row)
		}
		if err := visit(row, fields); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// appendRecord reads up to a line break that is outside quotes, and leaves it out.
func appendRecord(record []byte, in *bufio.Reader) ([]byte, error) {
	for quotes := 0; ; {
		part, err := in.ReadSlice('\n')
		record = append(record, part...)
		quotes += bytes.Count(part, quoteMark)
		switch {
		case err == nil && quotes%2 == 0:
			return record[:len(record)-1], nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return record, err
		}
	}
}

func appendFields(fields [][]byte, record []byte) [][]byte {
	start, quoted := 0, false
	for i, c := range record {
		if c == '"' {
			quoted = !quoted
		} else if c == ',' && !quoted {
			fields, start = append(fields, unquote(record[start:i])), i+1
		}
	}
	return append(fields, unquote(record[start:]))
}

func unquote(field []byte) []byte {
	switch {
	case len(field) == 0:
		return nil
	case len(field) < 2 || field[0] != '"':
		return field
	case len(field) == 2:
		return []byte{}
	}
	return bytes.ReplaceAll(field[1:len(field)-1], []byte(`""`), quoteMark)
}
