package chart

import (
	"cmp"
	"fmt"

	"penstock/internal/diag"
	"penstock/internal/sample"
	"penstock/internal/tabular"
)

// column is one of the table's, with the name that it has in SQL.
type column struct {
	tabular.Column
	cell string
}

func columnAt(table sample.Table, position int) column {
	shown, cell := table.Shown(position)
	return column{shown, cell}
}

func findColumn(table sample.Table, name string) (column, error) {
	at, err := table.Position(name)
	if err != nil {
		return column{}, misfit(diag.In(err)[0])
	}
	return columnAt(table, at), nil
}

func (c column) dated() bool { return c.Is("DATE") || c.Is("TIMESTAMP") }

var clockTypes = map[string]string{"TIMESTAMP WITH TIME ZONE": "TIMESTAMP", "TIMESTAMPTZ_NS": "TIMESTAMP_NS"}

// onClock turns an instant of this column into the time on the project's clock, and leaves any other value alone.
func (c column) onClock(value string) string {
	if local, zoned := clockTypes[c.Type]; zoned {
		return value + "::" + local
	}
	return value
}

// moment is a date, or a time on the project's clock to the microsecond.
func (c column) moment(value string) string {
	local := c.onClock(value)
	if cmp.Or(clockTypes[c.Type], c.Type) != "TIMESTAMP_NS" {
		return local
	}
	// The cast rounds, which would move the last nanoseconds of a year into the next.
	return fmt.Sprintf("(%s::TIMESTAMP - to_microseconds(if(nanosecond(%[1]s) %% 1000 >= 500, 1, 0)))", local)
}

// text spells a value of this column. An instant at the very end of time has no time on the clock, and keeps its offset.
func (c column) text(value string) string {
	if local := c.onClock(value); local != value {
		return fmt.Sprintf("coalesce(try(%s)::VARCHAR, %s::VARCHAR)", local, value)
	}
	return value + "::VARCHAR"
}

// usable converts a value of the one type that most functions of time do not take.
func (c column) usable(value string) string {
	if c.Type == "TIMESTAMPTZ_NS" {
		return c.onClock(value)
	}
	return value
}

// finite is the condition that a date, a time or a floating-point number of this column is so.
func (c column) finite(value string) string { return "isfinite(" + c.usable(value) + ")" }
