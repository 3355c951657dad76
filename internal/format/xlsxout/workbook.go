package xlsxout

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
)

const (
	declaration      = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	spreadsheetSpace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationSpace    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

	contentTypesXML = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>%s</Types>`
	contentTypeXML = `<Override PartName="/xl/%s" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml"/>`
	relationsXML   = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
	relationXML    = `<Relationship Id="rId%d" Type="` + relationSpace + `/%s" Target="%s"/>`
	workbookXML    = `<workbook xmlns="` + spreadsheetSpace + `" xmlns:r="` + relationSpace + `">` +
		`<bookViews><workbookView/></bookViews><sheets>%s</sheets></workbook>`

	compressionLevel = 4
)

func writeWorkbook(ctx context.Context, to io.Writer, sheets []layout) error {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, compressionLevel)
	})
	if err := writeIndex(archive, sheets); err != nil {
		return err
	}
	var formats numberFormats
	for i, sheet := range sheets {
		part, err := archive.Create("xl/" + sheetPart(i))
		if err != nil {
			return err
		}
		if err := sheet.write(ctx, part, &formats); err != nil {
			return err
		}
	}
	if err := writePart(archive, "xl/styles.xml", formats.xml()); err != nil {
		return err
	}
	return archive.Close()
}

// writeIndex writes the parts that lead a reader to the sheets and styles.
func writeIndex(archive *zip.Writer, sheets []layout) error {
	var types, relations, names strings.Builder
	for i, sheet := range sheets {
		fmt.Fprintf(&types, contentTypeXML, sheetPart(i), "worksheet")
		fmt.Fprintf(&relations, relationXML, i+1, "worksheet", sheetPart(i))
		fmt.Fprintf(&names, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, appendEscaped(nil, []byte(sheet.Name)), i+1)
	}
	fmt.Fprintf(&types, contentTypeXML, "workbook.xml", "sheet.main")
	fmt.Fprintf(&types, contentTypeXML, "styles.xml", "styles")
	fmt.Fprintf(&relations, relationXML, len(sheets)+1, "styles", "styles.xml")
	for _, part := range []struct{ name, xml string }{
		{"[Content_Types].xml", fmt.Sprintf(contentTypesXML, &types)},
		{"_rels/.rels", fmt.Sprintf(relationsXML, fmt.Sprintf(relationXML, 1, "officeDocument", "xl/workbook.xml"))},
		{"xl/workbook.xml", fmt.Sprintf(workbookXML, &names)},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(relationsXML, &relations)},
	} {
		if err := writePart(archive, part.name, part.xml); err != nil {
			return err
		}
	}
	return nil
}

func writePart(archive *zip.Writer, name, xml string) error {
	part, err := archive.Create(name)
	if err == nil {
		_, err = io.WriteString(part, declaration+xml)
	}
	return err
}

func sheetPart(index int) string {
	return fmt.Sprintf("worksheets/sheet%d.xml", index+1)
}
