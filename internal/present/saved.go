package present

import "penstock/internal/view"

// Shelf is where a view of the Viewer is saved. The folder is a path with slashes, or empty.
type Shelf struct {
	Folder string `json:"folder"`
	Name   string `json:"name"`
}

// Saved is a view of the Viewer.
type Saved struct {
	Shelf
	View view.View `json:"view"`
	// Problem tells why it cannot be opened. The view then has at most its source.
	Problem string `json:"problem,omitempty"`
}
