package diag

// Origin identifies a whole string in a file. Two texts made from the same string have equal origins.
type Origin struct {
	File, Value  string
	Line, Column int
}

// Origin gives the string that t was made from, and the bytes of it that t stands for.
func (t Text) Origin() (origin Origin, start, end int) {
	whole := t.extent()
	if whole.origin == nil {
		return Origin{}, 0, 0
	}
	o := whole.origin
	return Origin{File: o.file.Path, Value: o.value, Line: o.line, Column: o.column}, whole.from, whole.to
}
