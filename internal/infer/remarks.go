package infer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/tabular"
)

// namedColumns is how many columns a shared note lists.
const namedColumns = 8

// remark is a note on a column, before it is joined with the like ones on other columns.
type remark struct {
	at      sighting
	text    string
	topic   string // the text without its example
	warning bool
	counted bool // ends with the number of values
	columns []string
}

func (c *Column) note(at sighting, format string, arguments ...any) {
	text := fmt.Sprintf(format, arguments...)
	topic := text
	if strings.Contains(format, "%q") {
		topic = strings.Replace(text, strconv.Quote(at.text), "", 1)
	}
	c.remarks = append(c.remarks, remark{at: at, text: text, topic: topic})
}

func (c *Column) warn(at sighting, format string, arguments ...any) {
	c.note(at, format, arguments...)
	c.lastRemark().warning = true
}

func (c *Column) lastRemark() *remark {
	return &c.remarks[len(c.remarks)-1]
}

func notesOf(columns []Column) []tabular.Note {
	var joined []remark
	byTopic := map[string]int{}
	for _, c := range columns {
		for _, r := range c.remarks {
			i, found := byTopic[r.topic]
			if found {
				joined[i].at.count += r.at.count
			} else {
				i, joined = len(joined), append(joined, r)
				byTopic[r.topic] = i
			}
			joined[i].columns = append(joined[i].columns, strconv.Quote(c.Name))
		}
	}
	var notes []tabular.Note
	for _, r := range joined {
		notes = append(notes, tabular.Note{Warning: r.warning, Line: r.at.line, Message: r.message()})
	}
	return notes
}

func (r remark) message() string {
	names, subject, unit := r.columns, "column ", "row"
	if len(names) > 1 {
		subject, unit = "columns ", "field"
	}
	if len(names) > namedColumns {
		names = append(slices.Clip(names[:namedColumns]), fmt.Sprintf("and %d more", len(names)-namedColumns))
	}
	message := subject + strings.Join(names, ", ") + ": " + r.text
	if r.counted {
		message += " in " + Count(r.at.count, unit)
	}
	return message
}

// cause is the value that decided a column's type.
type cause struct {
	at  sighting
	why string
}

func (c cause) reason(input int) tabular.Reason {
	if c.at.seen() && c.at.input != input {
		return tabular.Reason{Value: c.at.text, Why: c.why + " (in another file)"}
	}
	return tabular.Reason{Value: c.at.text, Line: c.at.line, Why: c.why}
}

// Count writes a number with its noun, as in "1 row" and "2 rows".
func Count(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
