package xlsx

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

type cells = []any

// formatted is a value with a number format, which is a code or the number of a built-in one.
type formatted struct{ value, format any }

// made has excelize write rows from a cell on, and then make any further changes.
func made(t testing.TB, corner string, rows []cells, changes ...func(*excelize.File) error) []byte {
	t.Helper()
	f := excelize.NewFile()
	left, top, err := excelize.CellNameToCoordinates(corner)
	must(t, err)
	for y, row := range rows {
		for x, value := range row {
			name := cellName(left-1+x, int64(top+y))
			if v, ok := value.(formatted); ok {
				style := &excelize.Style{}
				if code, ok := v.format.(string); ok {
					style.CustomNumFmt = &code
				} else {
					style.NumFmt, _ = v.format.(int)
				}
				id, err := f.NewStyle(style)
				must(t, err)
				must(t, f.SetCellStyle("Sheet1", name, name, id))
				value = v.value
			}
			must(t, f.SetCellValue("Sheet1", name, value))
		}
	}
	for _, change := range changes {
		must(t, change(f))
	}
	out, err := f.WriteToBuffer()
	must(t, err)
	return out.Bytes()
}

// column makes a workbook whose one column, v, holds the values.
func column(t testing.TB, values ...any) []byte {
	rows := []cells{{"v"}}
	for _, value := range values {
		rows = append(rows, cells{value})
	}
	return made(t, "A1", rows)
}

const (
	sheetPart   = "xl/worksheets/one.xml"
	stringsPart = "xl/strings.xml"
	indexPart   = "xl/workbook.xml"
)

// parts is a workbook in strict OOXML, for XML that excelize does not write. Style 1 is a date,
// 2 a time, 3 a duration and 4 a padded code.
func parts(rows string) map[string]string {
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="http://purl.oclc.org/ooxml/officeDocument/relationships/%s" Target=%q/>`, id, kind, target)
	}
	return map[string]string{
		"_rels/.rels": "<Relationships>" + link("a", "officeDocument", indexPart) + "</Relationships>",
		"xl/_rels/workbook.xml.rels": "<Relationships>" + link("a", "worksheet", "/"+sheetPart) +
			link("b", "sharedStrings", "strings.xml") + link("c", "styles", "../xl/Styles.xml") + "</Relationships>",
		indexPart: `<workbook xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"><sheets><sheet name="R&amp;D" r:id="a"/></sheets></workbook>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		stringsPart: `<sst><si><t>v</t></si><si/><si><r><t>東</t></r><r><rPr><b/></rPr><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		sheetPart:   `<?xml version="1.0"?><worksheet><dimension ref="A1"/><sheetData>` + rows + `</sheetData></worksheet>`,
	}
}

// columnXML puts each cell in a row of its own, under the header v.
func columnXML(cells ...string) string {
	return `<row><c t="s"><v>0</v></c></row><row>` + strings.Join(cells, "</row><row>") + "</row>"
}

func written(t testing.TB, cells ...string) []byte {
	return zipped(t, parts(columnXML(cells...)))
}

// edited is a workbook with one number, after a change to one part.
func edited(t testing.TB, part string, change func(string) string) []byte {
	all := parts(columnXML("<c><v>1</v></c>"))
	all[part] = change(all[part])
	return zipped(t, all)
}

func replace(oldAndNew ...string) func(string) string {
	return strings.NewReplacer(oldAndNew...).Replace
}
