// Package web holds the built editor.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Pages are index.html and its assets.
func Pages() fs.FS {
	pages, _ := fs.Sub(built, "dist") // the path is valid
	return pages
}
