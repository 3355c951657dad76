package xlsxout

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const frozenHeader = `<sheetViews><sheetView workbookViewId="0">` +
	`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>` +
	`</sheetView></sheetViews>`

// cellWriter holds the XML that is the same for every cell of a column.
type cellWriter struct {
	start      string // up to the row number
	valueStart string // from there to a number
	value      func(to, text []byte) ([]byte, bool)
}

func (l layout) write(ctx context.Context, to io.Writer, formats *numberFormats) error {
	cells := make([]cellWriter, len(l.columns))
	xml := fmt.Appendf(nil, `%s<worksheet xmlns="%s"><dimension ref="A1:%s%d"/>%s<cols>`,
		declaration, spreadsheetSpace, columnLetters(len(cells)), l.Rows+1, frozenHeader)
	for i, c := range l.columns {
		xml = fmt.Appendf(xml, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, c.shownWidth())
		cells[i] = cellWriter{
			start:      `<c r="` + columnLetters(i+1),
			valueStart: `"` + formats.style(c.numberFormat()) + c.attribute + `><v>`,
			value:      c.value,
		}
	}
	xml = append(xml, `</cols><sheetData><row r="1">`...)
	for i, c := range l.columns {
		xml = appendText(append(xml, cells[i].start+"1"...), []byte(c.Name), headerStyle)
	}
	xml = append(xml, `</row>`...)

	var number []byte
	err := l.eachRow(ctx, func(row int64, fields [][]byte) (err error) {
		number = strconv.AppendInt(number[:0], row+1, 10)
		xml = append(append(append(xml, `<row r="`...), number...), `">`...)
		for i, text := range fields {
			if text != nil {
				xml = cells[i].append(xml, number, text)
			}
		}
		if xml = append(xml, `</row>`...); len(xml) >= bufferSize {
			_, err = to.Write(xml)
			xml = xml[:0]
		}
		return err
	})
	if err != nil {
		return err
	}
	_, err = to.Write(append(xml, `</sheetData></worksheet>`...))
	return err
}

func (c *cellWriter) append(xml, row, text []byte) []byte {
	xml = append(append(xml, c.start...), row...)
	if c.value != nil {
		if withValue, fits := c.value(append(xml, c.valueStart...), text); fits {
			return append(withValue, `</v></c>`...)
		}
	}
	if len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0 {
		return appendText(xml, text, literalStyle)
	}
	return appendText(xml, text, "")
}

// appendText finishes a cell with its text inline, since a table of shared strings would grow with the rows.
func appendText(xml, text []byte, style string) []byte {
	xml = append(append(append(xml, '"'), style...), ` t="inlineStr"><is><t xml:space="preserve">`...)
	return append(appendEscaped(xml, text), `</t></is></c>`...)
}

// columnLetters names a column that is counted from 1.
func columnLetters(number int) string {
	if number == 0 {
		return ""
	}
	return columnLetters((number-1)/26) + string(rune('A'+(number-1)%26))
}
