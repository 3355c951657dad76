package chart

import (
	"context"

	"penstock/internal/sample"
)

// Draw works out a chart's numbers. The error is a *Misfit if the chart does not suit the table.
func Draw(ctx context.Context, table sample.Table, c Chart) (Figure, error) { return Figure{}, nil }
