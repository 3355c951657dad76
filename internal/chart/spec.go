package chart

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
)

// The limits of a hand-written spec.
const (
	maxSpecBytes = 256 << 10
	maxSpecDepth = 32
)

// checkSpec refuses what would load something or reach out of the chart. The browser enforces the same,
// so this is for the sake of a message that names the place.
func checkSpec(text json.RawMessage) *diag.Diagnostic {
	// Saving indents a spec, which must not take it past the limit.
	var compact bytes.Buffer
	if json.Compact(&compact, text) == nil && compact.Len() > maxSpecBytes {
		return diag.Usagef("a spec can have at most %d KB", maxSpecBytes>>10).Hintf("move its inline data into a source")
	}
	var spec any
	if err := json.Unmarshal(text, &spec); err != nil {
		return diag.Usagef("the spec is not JSON: %v", err)
	}
	if _, ok := spec.(map[string]any); !ok {
		return diag.Usagef("a spec must be a JSON object").Hintf(`begin with {"mark": "bar", "encoding": {}}`)
	}
	return new(specWalk).visit(spec, false)
}

// specWalk goes through a spec in the order of its keys, so the same fault is always the first.
type specWalk struct {
	path      []any // keys and indexes
	generated float64
}

// visit checks a value and all within it. An inert one is data, whose keys mean nothing to Vega-Lite.
func (w *specWalk) visit(value any, inert bool) *diag.Diagnostic {
	if len(w.path) > maxSpecDepth {
		return w.refuse("is nested more than %d deep", maxSpecDepth).Hintf("flatten it")
	}
	if !inert {
		if problem := w.judge(value); problem != nil {
			return problem
		}
		inert = w.holdsData()
	}
	enter := func(step, inner any) *diag.Diagnostic {
		w.path = append(w.path, step)
		defer func() { w.path = w.path[:len(w.path)-1] }()
		return w.visit(inner, inert)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if problem := enter(key, value[key]); problem != nil {
				return problem
			}
		}
	case []any:
		for i, item := range value {
			if problem := enter(i, item); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// above is the key or index so many steps up from the present one, or nil.
func (w *specWalk) above(steps int) any {
	if steps >= len(w.path) {
		return nil
	}
	return w.path[len(w.path)-1-steps]
}

func (w *specWalk) holdsData() bool {
	key := w.above(0)
	return key == "values" && w.above(1) == "data" || key == "datasets" && len(w.path) == 1 || key == "value" && w.above(2) == "params"
}

func (w *specWalk) judge(value any) *diag.Diagnostic {
	key, parent := w.above(0), w.above(1)
	_, isObject := value.(map[string]any)
	switch {
	case parent == "bind" && isObject: // the key is a field's name
		return nil
	case key == "data" && len(w.path) == 1:
		return w.refuse("is not allowed").Hintf("remove it, since the result is the chart's data")
	case key == "url":
		return w.refuse("would load a URL").Hintf(`add the file as a source and join it in a node, or give inline "values"`)
	case key == "href":
		return w.refuse("would make a link").Hintf("remove it, or show the address in a tooltip")
	case value == "image" && (key == "mark" || key == "type" && parent == "mark"):
		return w.refuse("would load images").Hintf("use another mark")
	case key == "usermeta":
		return w.refuse("could change how the chart is loaded").Hintf("remove it")
	case key == "element" && (parent == "bind" || w.above(2) == "bind"):
		return w.refuse("would reach into the page").Hintf("remove it")
	case key == "sequence" && parent == "data", key == "keyvals" && isObject:
		return w.generate(sequenceSize(value))
	case key == "graticule" && parent == "data":
		return w.generate(graticuleSize(value))
	}
	return nil
}

func (w *specWalk) refuse(format string, args ...any) *diag.Diagnostic {
	var path strings.Builder
	for _, step := range w.path {
		if key, ok := step.(string); ok {
			path.WriteString("." + key)
		} else {
			fmt.Fprintf(&path, "[%d]", step)
		}
	}
	return diag.Usagef("spec%s %s", path.String(), fmt.Sprintf(format, args...))
}
