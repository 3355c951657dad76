package xlsx

import (
	"fmt"

	"penstock/internal/tabular"
)

const (
	maxColumns  = 1 << 14 // as in Excel
	maxCellSize = 1 << 20
	maxRowSize  = 32 << 20

	// The unpacked sizes of the parts. All but a sheet end up in memory.
	maxSheetSize   = 8 << 30
	maxStringsSize = 512 << 20
	maxIndexSize   = 64 << 20

	// Past freeSize, data may be only so many times as large as its packed form.
	freeSize  = 256 << 20
	maxGrowth = 200
)

func allowedSize(packed uint64) uint64 {
	return max(freeSize, min(packed, maxSheetSize)*maxGrowth)
}

func overLimit(line int64, what string, limit uint64) error {
	return &tabular.Error{
		Line: line, Message: fmt.Sprintf("%s is larger than %d MiB, which is the limit", what, limit>>20),
		Hint: "split the workbook, or save the table as CSV",
	}
}

func damaged(line int64, format string, arguments ...any) error {
	return &tabular.Error{
		Line: line, Message: "the workbook is damaged: " + fmt.Sprintf(format, arguments...),
		Hint: "fetch it again, or open it in a spreadsheet program and save it",
	}
}

// maxCopySize bounds what a small workbook can make of empty cells and repeated strings.
func (a *archive) maxCopySize() uint64 {
	return allowedSize(uint64(a.size))
}
