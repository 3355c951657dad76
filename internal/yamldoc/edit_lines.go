package yamldoc

import (
	"sort"
	"strings"

	"penstock/internal/diag"
)

// Cut removes an entry or an item, and returns its lines with no indentation. The comments
// right above it go along. Its collection must be in block style: see Unfold.
func (f *File) Cut(at Path) string {
	p := f.movable(at)
	if p == nil {
		return ""
	}
	start, end := f.lines(p)
	start = f.withCommentsAbove(p, start)
	lines := f.dedented(start, end, p)
	*f = *f.with(Change{start, end, ""})
	return lines
}

// Contents returns all the lines of a block collection under a key, with no indentation.
func (f *File) Contents(at Path) string {
	p := f.movable(at)
	if p == nil || len(p.children) == 0 || f.movable(at.To(0)) == nil {
		return ""
	}
	_, end := f.lines(p.children[len(p.children)-1])
	return f.dedented(f.nextLine(p.key.end), end, p.children[0])
}

// Comments lists those on the lines of an entry or an item.
func (f *File) Comments(at Path) (comments []string) {
	if p := f.find(at); p != nil {
		start, end := f.lines(p)
		for _, comment := range f.commentsIn(start, end) {
			comments = append(comments, comment.Text)
		}
	}
	return comments
}

// ReplaceLines puts lines, given with no indentation, in the place of an entry or an item.
func (f *File) ReplaceLines(at Path, lines string) {
	if p := f.movable(at); p != nil {
		start, end := f.lines(p)
		*f = *f.with(Change{start, end, indented(lines, f.column(p.lead))})
	}
}

// Insert adds entries to a mapping or items to a list, before the one at an index or after the last.
// They are given as lines with no indentation.
func (f *File) Insert(at Path, index int, lines string) {
	f.Unfold(at)
	neighbour := f.find(at.To(min(index, f.Len(at)-1)))
	if neighbour == nil || lines == "" {
		return
	}
	column := f.column(neighbour.lead)
	lines = indented(lines, column)
	start, end := f.lines(neighbour)
	switch {
	case index >= f.Len(at) && !strings.HasSuffix(f.text[:end], "\n"):
		start, lines = end, "\n"+strings.TrimSuffix(lines, "\n")
	case index >= f.Len(at):
		start = end
	case f.startsLine(neighbour):
		start = f.withCommentsAbove(neighbour, start)
	default: // it follows a dash
		start, lines = neighbour.lead, strings.TrimLeft(lines, " ")+strings.Repeat(" ", column)
	}
	*f = *f.with(Change{start, start, lines})
}

// movable finds a part that has its lines to itself, and whose meaning does not depend on its place.
func (f *File) movable(at Path) *part {
	p := f.find(at)
	if p == nil {
		return nil
	}
	for _, inner := range p.all() {
		f.refuseShared(inner)
	}
	if f.problem == nil && (p.inFlow() || !f.startsLine(p)) {
		f.problem = p.Place().Errorf(diag.YAML, "this would have to move, but it stands inside brackets or shares its line").
			Hintf("write each item on lines of its own, starting with \"- \"")
	}
	if f.problem != nil {
		return nil
	}
	return p
}

// lines spans an entry or an item, with any comments after it that are indented further.
func (f *File) lines(p *part) (start, end int) {
	end = f.valueEnd(p)
	for {
		comments := f.commentsIn(end, f.nextLine(end))
		if len(comments) == 0 || strings.TrimSpace(f.text[end:comments[0].Start]) != "" || f.column(comments[0].Start) <= f.column(p.lead) {
			return f.lineStart(p.lead), end
		}
		end = f.nextLine(end)
	}
}

// valueEnd is the start of the line after a value. A block that keeps its blank lines ends after them.
func (f *File) valueEnd(p *part) int {
	end := f.nextLine(p.end)
	for len(p.children) > 0 {
		p = p.children[len(p.children)-1]
	}
	if text := p.spelling(); p.isBlock() && strings.TrimSpace(text) != "" {
		_, blank, _ := strings.Cut(text[len(strings.TrimRight(text, " \t\n")):], "\n")
		for range strings.Lines(blank) {
			if strings.TrimSpace(f.text[end:f.nextLine(end)]) == "" {
				end = f.nextLine(end)
			}
		}
	}
	return end
}

func (f *File) withCommentsAbove(p *part, start int) int {
	for start > f.lineStart(0) {
		above := f.lineStart(start - 1)
		comments := f.commentsIn(above, start)
		if len(comments) == 0 || f.text[above:comments[0].Start] != strings.Repeat(" ", f.column(p.lead)) {
			break
		}
		start = above
	}
	return start
}

func (f *File) commentsIn(start, end int) []Change {
	first := func(at int) int {
		return sort.Search(len(f.comments), func(i int) bool { return f.comments[i].Start >= at })
	}
	return f.comments[first(start):first(max(start, end))]
}

func (f *File) lineStart(at int) int {
	return max(strings.LastIndexByte(f.text[:at], '\n')+1, len(f.text)-len(strings.TrimPrefix(f.text, "\ufeff")))
}

func (f *File) nextLine(at int) int {
	if i := strings.IndexByte(f.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(f.text)
}

func (f *File) column(at int) int { return at - f.lineStart(at) }

func (f *File) startsLine(p *part) bool {
	return strings.TrimSpace(f.text[f.lineStart(p.lead):p.lead]) == ""
}

// dedented moves lines to the left, until the part would start its line.
func (f *File) dedented(start, end int, p *part) string {
	var lines strings.Builder
	for line := range strings.Lines(withoutReturns(f.text[start:end])) {
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		lines.WriteString(strings.TrimSuffix(line[min(spaces, f.column(p.lead)):], "\n") + "\n")
	}
	return lines.String()
}

func indented(lines string, spaces int) string {
	var moved strings.Builder
	for line := range strings.Lines(lines) {
		if line != "\n" {
			moved.WriteString(strings.Repeat(" ", spaces))
		}
		moved.WriteString(line)
	}
	return moved.String()
}
