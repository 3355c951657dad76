package xlsxout

import (
	"fmt"
	"slices"
	"strings"
)

// The styles that every workbook has, after the default one. A literal cell stays text even when a
// person edits it.
const (
	headerStyle  = ` s="1"`
	literalStyle = ` s="2"`
	fixedStyles  = 3

	firstCustomFormat = 164
)

const stylesXML = `<styleSheet xmlns="` + spreadsheetSpace + `">%s` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="%d"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
	`<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1" quotePrefix="1"/>` +
	`<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>%s</cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

// numberFormats are those that a workbook uses, each with a style of its own.
type numberFormats []string

// style gives the attribute that puts a cell in a format.
func (f *numberFormats) style(format string) string {
	if format == "" {
		return ""
	}
	if !slices.Contains(*f, format) {
		*f = append(*f, format)
	}
	return fmt.Sprintf(` s="%d"`, fixedStyles+slices.Index(*f, format))
}

func (f *numberFormats) xml() string {
	var codes, styles strings.Builder
	for i, format := range *f {
		fmt.Fprintf(&codes, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, format)
		fmt.Fprintf(&styles, `<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`, firstCustomFormat+i)
	}
	list := ""
	if len(*f) > 0 {
		list = fmt.Sprintf(`<numFmts count="%d">%s</numFmts>`, len(*f), &codes)
	}
	return fmt.Sprintf(stylesXML, list, fixedStyles+len(*f), &styles)
}
