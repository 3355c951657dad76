package present

import "penstock/internal/chart"

// Chart is one that has been saved under a name.
type Chart struct {
	Name  string      `json:"name"`
	Chart chart.Chart `json:"chart"`
	// Problem tells why it cannot be drawn. The chart is then empty.
	Problem string `json:"problem,omitempty"`
}
