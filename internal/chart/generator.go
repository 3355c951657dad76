package chart

import (
	"math"

	"penstock/internal/diag"
)

// maxGenerated is the most points that a spec's generators make between them.
const maxGenerated = 100_000

// generate counts a generator's points, which are NaN if its settings do not tell.
func (w *specWalk) generate(points float64) *diag.Diagnostic {
	if math.IsNaN(points) {
		return w.refuse("has no clear size").Hintf("give its bounds and steps as plain numbers")
	}
	if w.generated += points; w.generated > maxGenerated {
		return w.refuse("would make more than %s", diag.Count(maxGenerated, "point")).Hintf("take longer steps, or narrow the bounds")
	}
	return nil
}

func sequenceSize(value any) float64 {
	settings, _ := value.(map[string]any)
	return math.Abs((plain(settings["stop"], math.NaN()) - plain(settings["start"], 0)) / plain(settings["step"], 1))
}

// graticuleSize is an estimate: lines at the shortest step across the widest extent, with a point at each step of the precision.
func graticuleSize(value any) float64 {
	settings, _ := value.(map[string]any)
	reach, step := 180.0, 10.0
	for _, suffix := range []string{"", "Major", "Minor"} {
		for _, degrees := range numbers(settings["extent"+suffix]) {
			reach = max(reach, math.Abs(degrees))
		}
		for _, degrees := range numbers(settings["step"+suffix]) {
			step = min(step, math.Abs(degrees))
		}
	}
	return reach / step * 2 * reach / math.Abs(plain(settings["precision"], 2.5))
}

// plain is a setting's number, or NaN if it is something else, such as an expression.
func plain(value any, absent float64) float64 {
	switch value := value.(type) {
	case nil:
		return absent
	case float64:
		return value
	}
	return math.NaN()
}

// numbers flattens nested lists.
func numbers(value any) (all []float64) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			all = append(all, numbers(item)...)
		}
	default:
		all = []float64{plain(value, 0)}
	}
	return all
}
