package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"penstock/internal/tabular"
)

// FuzzRead checks that DuckDB reads whatever ReadAll accepts.
func FuzzRead(f *testing.F) {
	f.Add(columnXML(`<c s="4"><v>7</v></c><c s="1"><v>45292.5</v></c>`, `<c t="s"><v>2</v></c><c t="e"><v>#N/A</v></c>`), "00-00", "")
	f.Add(columnXML(`<c s="3"><v>-1.5E1</v></c>`, `<c s="4"><f>A1</f><v>0.5</v></c>`, `<c t="d" s="2"><v>PT1H</v></c>`), `[h]:mm;@`, "A1:B")
	f.Add(`<row r="3" hidden="1"><c r="C3" t="inlineStr"><is><t>a_x000D_&#10;"</t></is></c><c t="b"><v>1</v></c></row><mergeCell ref="C3:D4"/>`, `"a"d`, "")
	f.Add(columnXML(`<c t="str"><v>1,5</v></c>`, `<c><v>2</v></c>`, `<c t="d"><v>2024-01-02T03:04:05Z</v></c>`), "General", "2:3")
	f.Fuzz(func(t *testing.T, rows, format, cells string) {
		all := parts(rows)
		all["xl/styles.xml"] = strings.Replace(all["xl/styles.xml"], `"000"`, "'"+format+"'", 1)
		in := inputOf(t, zipped(t, all), tabular.Options{Range: cells})
		r, err := readOne(t.Context(), in)
		if _, ok := errors.AsType[*tabular.Error](err); !ok {
			must(t, err)
			checkPinned(t, in, r)
		}
	})
}

// FuzzScanner compares the text of an element with what encoding/xml finds, at any buffer size.
func FuzzScanner(f *testing.F) {
	f.Add("a &amp; b\r\n<x:b c='>' d=\"'\">&#x41;&#66;</x:b><![CDATA[<]]><!-- <c> --><?d e?><f/>", uint8(3))
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		text := "<a>" + content + "</a>"
		s := newScanner(t.Context(), strings.NewReader(text), "part", int64(size))
		s.next()
		got := s.appendContent(nil)
		var want []byte
		for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			if _, directive := token.(xml.Directive); err != nil || directive || strings.Contains(content, "</a") {
				return
			}
			if data, ok := token.(xml.CharData); ok {
				want = append(want, data...)
			}
		}
		if s.err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q, %v, want %q", got, s.err, want)
		}
	})
}
