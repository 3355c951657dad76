package project

import (
	"fmt"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Sample is the part of a source that development reads. The zero Sample is all of it.
type Sample struct {
	First   int64
	Percent float64
	// Automatic means that it comes from the project's settings.
	Automatic bool `json:"-"`
}

// Partial reports whether it may leave rows out.
func (s Sample) Partial() bool { return s.First > 0 || (s.Percent > 0 && s.Percent < 100) }

func (s Sample) String() string {
	text := fmt.Sprintf("about %g%% of the rows", s.Percent)
	if s.First > 0 {
		text = "the first " + diag.Count(s.First, "row")
	}
	if s.Automatic {
		text += ", by the project's setting"
	}
	return text
}

func readSample(r *yamldoc.Reader, v yamldoc.Value, fallback Sample) Sample {
	switch {
	case !v.Given():
		return fallback
	case !v.IsMap():
		if word := r.Text(v); word.Value != "false" {
			r.Errorf(word, "a sample is {first: ROWS}, {percent: SHARE} or false")
		}
		return Sample{}
	}
	before := len(r.Problems)
	read := (&spec.Reader{Reader: r}).Read(sampleShape, v)
	sample := Sample{First: int64(read.Get("first").Float()), Percent: read.Get("percent").Float()}
	if len(r.Problems) == before && sample.First == 0 && (sample.Percent <= 0 || sample.Percent > 100) {
		r.Errorf(read.Items[0].Text, "a sample needs at least one row, or a percent above 0 and up to 100")
	}
	return sample
}
