package chart

import "slices"

// answer is what the statement gave. Its numbers are as measure.text spells them.
type answer struct {
	cells            []cell // in the order of drawing
	categories, rows [verdicts]int64
	valued, sized    int64 // of the drawable categories, those that have a value, and a finite one
	series           int64
	other, total     *string
}

// cell is a kept category in a kept series.
type cell struct {
	verdict            verdict
	place, seriesPlace int64
	label, seriesLabel *string
	value, second      *string
}

func (a *answer) add(row []any) error {
	text := func(i int) *string {
		if s, ok := row[i].(string); ok {
			return &s
		}
		return nil
	}
	switch row[0] {
	case pointPart:
		a.cells = append(a.cells, cell{verdict(row[1].(int32)), row[2].(int64), row[4].(int64), text(3), text(5), text(6), text(7)})
	case tallyPart:
		v := verdict(row[1].(int32))
		a.categories[v], a.rows[v] = row[8].(int64), row[9].(int64)
		if v == drawable {
			a.valued, a.sized = row[10].(int64), row[11].(int64)
		}
	case seriesPart:
		a.series = row[8].(int64)
	case otherPart:
		a.other = text(6)
	case totalPart:
		a.total = text(6)
	}
	return nil
}

func newFigure(rows int64) Figure {
	f := Figure{Categories: []Label{}, Series: []Label{}, Points: []Point{}, LeftOut: []string{}, Rows: rows}
	if rows == 0 {
		f.Empty = "There are no rows."
	}
	return f
}

func (d drawing) figure(a answer) Figure {
	f := newFigure(sum(a.rows))
	var blanks [verdicts]int64
	if f.Rows > 0 && (d.x != nil || !d.headline()) {
		blanks = d.plot(&f, a.cells)
	}
	kept := int64(len(f.Categories))
	gathered := false
	if d.gathers() && a.categories[drawable] > kept {
		other, why := d.value.number(a.other)
		if gathered = why == drawable; gathered {
			f.Points = append(f.Points, Point{Category: len(f.Categories), Value: other})
			f.Categories = append(f.Categories, Label{Other: true})
		}
	}
	if d.x != nil {
		f.Period, f.Axis = d.x.period.name, d.x.axisOf(f.Categories)
		d.tellOfCategories(&f, a, kept, gathered)
	}
	tellOfSeries(&f, a.series)
	tellOfValues(&f, blanks)

	var noTotal verdict
	if d.total && (f.Rows > 0 || d.headline()) {
		if f.Total, noTotal = d.value.number(a.total); noTotal == infinite {
			f.tell("The total is NaN or infinite, and is not drawn.")
		}
	}
	if d.choose == latest && d.x != nil {
		d.compare(&f)
	}
	switch {
	case d.headline() && f.Total != nil:
		f.Empty = ""
	case f.Rows > 0 && !slices.ContainsFunc(f.Points, func(p Point) bool { return p.Value != nil || p.Second != nil }):
		blanks[noTotal]++
		f.Empty = whyEmpty(a.categories, blanks)
	}
	return f
}

// plot adds the points with their labels, and counts the values that cannot be drawn.
func (d drawing) plot(f *Figure, cells []cell) (blanks [verdicts]int64) {
	// A kept series can have nothing in the kept categories, and is then left out.
	var places []int64
	labels := map[int64]Label{}
	for _, c := range cells {
		if _, seen := labels[c.seriesPlace]; !seen && c.verdict == drawable && d.series != nil {
			places, labels[c.seriesPlace] = append(places, c.seriesPlace), newLabel(c.seriesLabel)
		}
	}
	slices.Sort(places)
	for _, place := range places {
		f.Series = append(f.Series, labels[place])
	}
	number := func(m measure, text *string) *string {
		value, why := m.number(text)
		blanks[why]++
		return value
	}
	for _, c := range cells {
		if c.verdict != drawable {
			blanks[c.verdict]++
			continue
		}
		if d.x != nil && int(c.place) > len(f.Categories) {
			f.Categories = append(f.Categories, newLabel(c.label))
		}
		p := Point{Category: int(c.place) - 1, Value: number(d.value, c.value)}
		p.Series, _ = slices.BinarySearch(places, c.seriesPlace)
		if d.second != nil {
			p.Second = number(*d.second, c.second)
		}
		f.Points = append(f.Points, p)
	}
	return blanks
}

func sum(counts [verdicts]int64) (total int64) {
	for _, count := range counts {
		total += count
	}
	return total
}
