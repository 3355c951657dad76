package chart

// The limits of a figure.
const (
	// MaxTop is the most categories that a user can ask for.
	MaxTop = 200

	maxSeries    = 5
	maxLine      = 2000
	maxScatter   = 5000
	maxSparkline = 366
)

// use tells whether a kind takes a setting.
type use int

const (
	unused use = iota
	optional
	needed
)

// choice is a rule for which categories are kept when there are too many.
type choice int

const (
	largest  choice = iota
	furthest        // from zero, on either side
	earliest
	latest
)

// kind holds all that sets one kind of chart apart from the others.
type kind struct {
	name              string
	x, series, second use
	// keep is the number of categories. With top, it is only the default.
	keep   int
	top    bool
	choose choice

	bySize   bool // even dates and numbers come largest first
	positive bool // only what is above zero is drawn
	solid    bool // a category without a value has no place, where other kinds show a gap
	other    bool // the categories that are not kept are added up, if the function allows
	additive bool // no other functions will do
	total    bool // the value over all rows is given
	grid     bool // keep limits the series too
	dots     bool // keep limits the points too
	scale    bool // it takes a min, a max and a target
}

var kinds = []kind{
	{name: "bars", x: needed, series: optional, keep: 20, top: true},
	{name: "lines", x: needed, series: optional, keep: maxLine, choose: earliest},
	{name: "area", x: needed, series: optional, keep: maxLine, choose: earliest},
	{name: "pie", x: needed, keep: 5, bySize: true, positive: true, solid: true, other: true},
	{name: "treemap", x: needed, series: optional, keep: 20, top: true, bySize: true, positive: true, solid: true},
	{name: "scatter", x: needed, series: optional, second: needed, keep: maxScatter, solid: true, dots: true},
	{name: "bars_line", x: needed, second: needed, keep: 20, top: true},
	{name: "waterfall", x: needed, keep: 20, top: true, choose: furthest, solid: true, other: true, additive: true, total: true},
	{name: "funnel", x: needed, keep: 20, top: true, bySize: true, positive: true, solid: true},
	{name: "heatmap", x: needed, series: needed, keep: 50, top: true, grid: true},
	{name: "kpi", x: optional, keep: maxSparkline, choose: latest, total: true},
	{name: "gauge", keep: 1, total: true, scale: true},
	{name: "bullet", x: optional, second: needed, keep: 20, top: true},
}

func (k kind) String() string { return k.name }

// traced reports whether a line joins the categories, which then keep their own order.
func (k kind) traced() bool { return k.choose == earliest || k.choose == latest }

// headline reports whether the total is the main thing drawn, and needs no points beside it.
func (k kind) headline() bool { return k.total && k.x != needed }
