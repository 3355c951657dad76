package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"penstock/internal/tabular"
)

// claiming gives a workbook one of whose parts states a size that it does not have.
func claiming(t *testing.T, name string, size uint64) []byte {
	book := written(t, "<c><v>1</v></c>")
	in, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	must(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range in.File {
		if part.Name == name {
			part.UncompressedSize64 = size
		}
		must(t, w.Copy(part))
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestFaults(t *testing.T) {
	var encrypted bytes.Buffer
	must(t, excelize.NewFile().Write(&encrypted, excelize.Options{Password: "secret"}))
	book := made(t, "A1", clean)
	repeated := parts(columnXML(strings.Repeat(`<c t="s"><v>3</v></c></row><row>`, 300)))
	repeated[stringsPart] = replace("</sst>", "<si><t>"+strings.Repeat("x", maxCellSize)+"</t></si></sst>")(repeated[stringsPart])
	checkExamples(t, []example{
		{name: "xls", file: []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), fault: "…old .xls format…"},
		{name: "encrypted", file: encrypted.Bytes(), fault: "…encrypted…"},
		{name: "xlsb", file: edited(t, "_rels/.rels", replace("workbook.xml", "workbook.bin")), fault: "….xlsb…"},
		{name: "csv", file: []byte("a,b\n1,2\n"), fault: "…not a workbook….csv"},
		{name: "html", file: []byte("\n<html>"), fault: "…HTML…"},
		{name: "no bytes", fault: "…empty…"},
		{name: "other archive", file: zipped(t, map[string]string{"a.csv": "a"}), fault: "…ZIP archive…"},
		{name: "other document", file: edited(t, indexPart, replace("workbook", "document")), fault: "…not a workbook…"},
		{name: "cut archive", file: book[:len(book)/2], fault: "…cut short…"},
		{name: "cut sheet", file: edited(t, sheetPart, replace("</sheetData></worksheet>", "")), fault: "…cut short…"},
		{name: "document type", file: edited(t, sheetPart, replace("<worksheet>", "<!DOCTYPE a><worksheet>")), fault: "…document type…"},
		{name: "missing string", file: written(t, `<c t="s"><v>9</v></c>`), fault: "line 2: …A2 refers to a text…"},
		{name: "not UTF-8", file: written(t, "<c t=\"str\"><v>\xe9</v></c>"), fault: "…not UTF-8…"},
		{name: "format not UTF-8", file: edited(t, "xl/styles.xml", replace(`"000"`, "\"\xe900\"")), fault: "…not UTF-8…"},
		{name: "cells out of order", file: written(t, `<c r="B2"><v>1</v></c><c r="B2"><v>2</v></c>`), fault: "line 2: …out of order…"},
		{name: "huge sheet", file: claiming(t, sheetPart, 1<<30), fault: "unpacked…256 MiB, which is the limit…"},
		{name: "huge strings", file: claiming(t, stringsPart, 1<<30), fault: "unpacked…the limit…"},
		{name: "larger than stated", file: claiming(t, sheetPart, 20), fault: "…damaged…"},
		{name: "repeated string", file: zipped(t, repeated), fault: "…text of the sheet…the limit…"},
		{name: "too many columns", file: written(t, `<c r="XFE2"><v>1</v></c>`), fault: "line 2: …16384 columns…"},
		{name: "long cell", file: written(t, `<c t="str"><v>`+strings.Repeat("x", maxCellSize+1)+"</v></c>"), fault: "a cell…1 MiB…"},
		{name: "option of CSV", file: book, options: tabular.Options{Delimiter: ";"}, fault: "…`delimiter` does not apply…"},
		{name: "unknown column", file: book, options: declare("DATE"), fault: `column "V" is declared…`},
	})
}

func TestProgressAndCancel(t *testing.T) {
	in := inputOf(t, written(t, strings.Repeat("<c><v>1</v></c></row><row>", 50_000)), tabular.Options{})
	var shares []float64
	in.Progress = func(share float64) { shares = append(shares, share) }
	_, err := readOne(t.Context(), in)
	must(t, err)
	if len(shares) < 3 || shares[0] > 0.5 || shares[len(shares)-1] != 1 {
		t.Errorf("progress went %v", shares)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	in.Progress = func(float64) { calls++; cancel() }
	if _, err := readOne(ctx, in); !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("got %v after %d reports, want a cancel after the first", err, calls)
	}
}

func TestWorkbooksOfOtherPrograms(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "..", "shared", "data", "xlsx")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the sample workbooks are not in ../shared/data")
	}
	const skipping = "var1 VARCHAR, var2 VARCHAR: v2,1|v2,2 / v4,1|v4,2"
	for _, c := range []struct {
		file, sheet, cells string
		rows               int64
		columns            int
		table              string
	}{
		{"deaths", "", "", 10, 6, "Name VARCHAR, …: David Bowie|musician|69|true|1947-01-08|2016-01-10 / …"},
		{"deaths", "arts", "A5:F15", 10, 6, "…Age BIGINT, Has kids BOOLEAN, Date of birth DATE…"},
		{"deaths", "other", "", 10, 6, "Name VARCHAR, Profession VARCHAR, Age BIGINT, …"},
		{"datasets", "mtcars", "", 32, 11, "…"},
		{"datasets", "chickwts", "", 71, 2, "…"},
		{"datasets", "quakes", "", 1000, 5, "…"},
		{"date_1904", "", "", 3, 2, "…: 2021-01-01|15 / 2021-01-02|16 / 255:10:10|17"},
		{"dates-1900-LibreOffice", "", "", 1, 5, "…: 2000-01-01|2000-01-01|2000-01-01|2000-01-01|2000-01-01 00:00:00"},
		{"skipping", "two_blank_rows", "", 2, 2, skipping},
		{"skipping", "occupied_row_and_blank_row", "", 2, 2, skipping},
		{"skipping", "two_occupied_rows", "", 2, 2, skipping},
		{"unnamed-duplicated-columns", "", "", 2, 4, "column1 BIGINT, var2 VARCHAR, column3 DOUBLE, var2_2 VARCHAR: 1|a|1.1|aa / 2|b|2.1|bb"},
		{"merge_cells", "", "", 1, 3, "Row Merge VARCHAR, column2 VARCHAR, Not Merged VARCHAR: Column Merge|Chunk Merged|∅"},
		{"missing-v-node-xlsx", "", "", 1, 3, "…A + B VARCHAR: …|∅"},
	} {
		t.Run(c.file+" "+c.sheet, func(t *testing.T) {
			in := tabular.Input{Path: filepath.Join(dir, c.file+".xlsx"), CopyPath: filepath.Join(t.TempDir(), "copy"), Options: tabular.Options{Sheet: c.sheet, Range: c.cells}}
			r, err := readOne(t.Context(), in)
			must(t, err)
			if got := tableOf(t, in, r); r.Rows != c.rows || len(r.Columns) != c.columns || !resembles(got, c.table) {
				t.Errorf("got %d rows of %.500s", r.Rows, got)
			}
			checkPinned(t, in, r)
		})
	}
}

func BenchmarkRead(b *testing.B) {
	f := excelize.NewFile()
	w, err := f.NewStreamWriter("Sheet1")
	must(b, err)
	must(b, w.SetRow("A1", cells{"id", "count", "price", "ratio", "moment", "paid", "city", "comment"}))
	for i := range 200_000 {
		moment := time.Unix(1.7e9+int64(i)*61, 0).UTC()
		row := cells{i, i % 50, float64(i*7919%100_000) / 100, float64(i) / 7, moment, i%3 == 0, fmt.Sprint("city ", i%100), fmt.Sprint("final, ironic deposit ", i)}
		must(b, w.SetRow(cellName(0, int64(i+2)), row))
	}
	must(b, w.Flush())
	book, err := f.WriteToBuffer()
	must(b, err)
	in := inputOf(b, book.Bytes(), tabular.Options{})
	b.ReportAllocs()
	for b.Loop() {
		_, err := readOne(b.Context(), in)
		must(b, err)
	}
}
