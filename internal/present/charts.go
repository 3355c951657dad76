package present

import (
	"io/fs"

	"penstock/internal/chart"
)

var chartKind = kind[chart.Chart]{"chart", chartsFile}

// Chart is one that has been saved under a name.
type Chart struct {
	Name  string      `json:"name"`
	Chart chart.Chart `json:"chart"`
	// Problem tells why it cannot be drawn. The chart is then empty.
	Problem string `json:"problem,omitempty"`
}

// ReadCharts lists an output's charts by name, as they will be once the moves, by their definition's path, are saved.
func ReadCharts(files fs.FS, moves map[string]Moves, address string) ([]Chart, error) {
	all, err := readEntries(files, chartsFile, moves)
	charts := []Chart{}
	for _, written := range byName(all.at(address)) {
		c, found := chartKind.read(written)
		charts = append(charts, Chart{written.key, c, all.file.tell(found)})
	}
	return charts, err
}

// SetChart works out the change that saves a chart, or deletes it for nil.
func SetChart(files fs.FS, address, name string, c *chart.Chart) ([]Change, error) {
	return chartKind.set(files, address, name, c)
}
