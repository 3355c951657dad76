package xlsx

import (
	"cmp"
	"context"
	"path"
	"slices"

	"penstock/internal/tabular"
)

// workbook is all that the sheets have in common.
type workbook struct {
	*archive
	sheets   []sheet
	strings  sharedStrings
	formats  []numberFormat // by style
	from1904 bool
	// uncalculated means that the program that wrote the formulas left their results to Excel.
	uncalculated bool
}

type sheet struct {
	name, part string
	hidden     bool
}

// link is a relationship of one part to another.
type link struct{ id, kind, target string }

func (a *archive) links(ctx context.Context, from string) (links []link, err error) {
	folder, name := path.Split(from)
	err = a.scan(ctx, folder+"_rels/"+name+".rels", maxIndexSize, func(s *scanner) error {
		for s.next() {
			if s.opens("Relationship") {
				target := s.attribute("Target")
				if !path.IsAbs(target) {
					target = path.Join(folder, target)
				}
				links = append(links, link{id: s.attribute("Id"), kind: path.Base(s.attribute("Type")), target: target})
			}
		}
		return nil
	})
	return links, err
}

func (a *archive) mainPart(ctx context.Context) (string, error) {
	if a.parts["/_rels/.rels"] == nil {
		return "", &tabular.Error{Message: "the file is a ZIP archive or an OpenDocument file, not an Excel workbook", Hint: "unpack it, or " + saveAsXLSX}
	}
	links, err := a.links(ctx, "")
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(links, func(l link) bool { return l.kind == "officeDocument" })
	switch {
	case i < 0:
		return "", damaged(0, "it names no main part")
	case path.Ext(links[i].target) == ".bin":
		return "", &tabular.Error{Message: "the workbook is in the binary .xlsb format", Hint: saveAsXLSX}
	}
	return links[i].target, nil
}

func readWorkbook(ctx context.Context, a *archive) (*workbook, error) {
	main, err := a.mainPart(ctx)
	if err != nil {
		return nil, err
	}
	b := &workbook{archive: a}
	links, linksErr := a.links(ctx, main)
	err = a.scan(ctx, main, maxIndexSize, func(s *scanner) error { return b.readIndex(s, links) })
	err = cmp.Or(err, linksErr)
	for _, kind := range []struct {
		name  string
		limit uint64
		read  func(*scanner) error
	}{{"styles", maxIndexSize, b.readStyles}, {"sharedStrings", maxStringsSize, b.strings.read}} {
		// Some programs name a table of strings that they never write.
		i := slices.IndexFunc(links, func(l link) bool { return l.kind == kind.name && a.parts[partKey(l.target)] != nil })
		if err == nil && i >= 0 {
			err = a.scan(ctx, links[i].target, kind.limit, kind.read)
		}
	}
	return b, err
}

func (b *workbook) readIndex(s *scanner, links []link) error {
	parts, isWorkbook := map[string]string{}, false
	for _, l := range links {
		if l.kind == "worksheet" {
			parts[l.id] = l.target
		}
	}
	for s.next() {
		switch {
		case s.opens("workbook"):
			isWorkbook = true
		case s.opens("workbookPr"):
			b.from1904 = b.from1904 || isTrue(s.attribute("date1904"))
		case s.opens("calcPr"):
			b.uncalculated = isTrue(s.attribute("fullCalcOnLoad"))
		case s.opens("sheet") && parts[s.attribute("id")] != "":
			state := s.attribute("state")
			b.sheets = append(b.sheets, sheet{name: s.attribute("name"), part: parts[s.attribute("id")], hidden: state != "" && state != "visible"})
		}
	}
	if !isWorkbook {
		return &tabular.Error{Message: "the file is an Office document, but not a workbook", Hint: "give it its real extension"}
	}
	return nil
}
