package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"penstock/internal/tabular"
)

const lastRow = math.MaxInt32

// area is a block of cells. Columns count from 0 and stop before right; rows are the sheet's own.
type area struct {
	left, right int
	top, bottom int64 // top is 0 unless the table is known to start there
}

var (
	everything  = area{right: maxColumns, bottom: lastRow}
	rangeSyntax = regexp.MustCompile(`^([A-Z]{0,3})([1-9]\d{0,8})?(?::([A-Z]{0,3})([1-9]\d{0,8})?)?$`)
)

// parseArea reads A5:F15. Any side that is left out is open, as in A5:F, B:D, 5:15 and A5.
func parseArea(text string) (a area, ok bool) {
	parts := rangeSyntax.FindStringSubmatch(strings.ToUpper(strings.NewReplacer("$", "", " ", "").Replace(text)))
	if parts == nil {
		return a, false
	}
	a = everything
	a.left = max(0, columnOf([]byte(parts[1])))
	a.top, _ = strconv.ParseInt(parts[2], 10, 64)
	if parts[3] != "" {
		a.right = columnOf([]byte(parts[3])) + 1
	}
	if parts[4] != "" {
		a.bottom, _ = strconv.ParseInt(parts[4], 10, 64)
	}
	return a, a.left < a.right && a.right <= maxColumns && a.top <= a.bottom
}

// areaOf gives the part of a sheet that the options leave to the table.
func areaOf(o tabular.Options) (area, error) {
	a, ok := parseArea(o.Range)
	if !ok {
		return a, &tabular.Error{Message: fmt.Sprintf("%q is not a range of cells", o.Range), Hint: "write `range` like A5:F15, or A5:F for all rows from the fifth"}
	}
	if row := int64(o.HeaderRow); row > 0 {
		if row < a.top || row > a.bottom {
			return a, &tabular.Error{Message: fmt.Sprintf("row %d is outside the range %s", row, o.Range), Hint: "set `header_row` to a row number of the sheet, or remove it"}
		}
		a.top = row
	}
	return a, nil
}

func (a area) overlaps(other area) bool {
	return a.left < other.right && other.left < a.right && a.top <= other.bottom && other.top <= a.bottom
}

func (a area) String() string {
	return cellName(a.left, a.top) + ":" + cellName(a.right-1, a.bottom)
}

// columnOf reads the letters at the start of a cell's name, and gives -1 if there are none.
func columnOf(name []byte) int {
	number := 0
	for _, c := range name {
		letter := c&^0x20 - 'A'
		if letter >= 26 || number > maxColumns {
			break
		}
		number = number*26 + int(letter) + 1
	}
	return number - 1
}

func cellName(column int, row int64) string {
	name := strconv.FormatInt(row, 10)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}
