package xlsx

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// choose finds the sheet of that name, or else the first visible one with data.
func (b *workbook) choose(ctx context.Context, name string, n *grid.Notebook) (sheet, error) {
	if len(b.sheets) == 0 {
		return sheet{}, &tabular.Error{Message: "the workbook has no sheet of cells", Hint: "check that it is the right file"}
	}
	if name != "" {
		if i := slices.IndexFunc(b.sheets, func(s sheet) bool { return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(name)) }); i >= 0 {
			// Names may differ in their spaces alone.
			exact := slices.IndexFunc(b.sheets, func(s sheet) bool { return strings.EqualFold(s.name, name) })
			return b.sheets[max(i, exact)], nil
		}
		return sheet{}, &tabular.Error{Message: fmt.Sprintf("the workbook has no sheet %q", name), Hint: "set `sheet` to one of " + sheetNames(b.sheets)}
	}
	return b.firstWithData(ctx, n)
}

func (b *workbook) firstWithData(ctx context.Context, n *grid.Notebook) (sheet, error) {
	const enoughRows = 10
	var filled []sheet
	var faults []error // one counts only in the sheet that is chosen
	var widths []int
	for _, s := range b.sheets {
		if rows, err := b.sample(ctx, s, everything, enoughRows); len(rows) > 0 || err != nil {
			cells := extent(rows)
			filled, faults, widths = append(filled, s), append(faults, err), append(widths, cells.right-cells.left)
		}
	}
	if len(filled) == 0 {
		return b.sheets[0], nil
	}
	i := slices.IndexFunc(filled, func(s sheet) bool { return !s.hidden })
	if i < 0 {
		return sheet{}, &tabular.Error{Message: "only hidden sheets have data", Hint: "set `sheet` to one of " + sheetNames(filled)}
	}
	chosen := filled[i]
	switch others := slices.Delete(filled, i, i+1); {
	case widths[i] == 1 && slices.Max(widths) > 1:
		n.Warn(0, "read the sheet %q, which may be only a cover; set `sheet` to it or to one of the others: %s", chosen.name, sheetNames(others))
	case len(others) > 0:
		n.Note(0, "read the sheet %q; set `sheet` for one of the others: %s", chosen.name, sheetNames(others))
	}
	return chosen, faults[i]
}

func sheetNames(sheets []sheet) string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		if names[i] = strconv.Quote(s.name); s.hidden {
			names[i] += " (hidden)"
		}
	}
	return fmt.Sprintf("%.600s", strings.Join(names, ", "))
}
