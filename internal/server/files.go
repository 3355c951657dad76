package server

import (
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/folder"
	"penstock/internal/present"
)

// Layout holds the positions of boxes, by ID.
type Layout map[string]folder.Point

// Save is a new text for a file.
type Save struct {
	Text  string        `json:"text"`
	Base  string        `json:"base" doc:"The version that the text was made from, or empty for a new file."`
	Moves present.Moves `json:"moves,omitempty"`
}

// Uploaded is a file that has become a source.
type Uploaded struct {
	Path   string `json:"path"`
	Source string `json:"source"`
}

// AtPath names a definition.
type AtPath struct {
	Path string `query:"path" required:"true"`
}

// upload leaves the body unread, so that a large file is streamed.
type upload struct {
	Name    string `query:"name" required:"true"`
	Replace bool   `query:"replace"`

	body io.Reader
}

func (u *upload) Resolve(ctx huma.Context) []error {
	u.body = ctx.BodyReader()
	return nil
}

func (s *Server) fileRoutes(api huma.API) {
	route(api, "GET /api/file", "read-file", "Read a definition", func(_ context.Context, in *AtPath) (folder.File, error) {
		return s.folder.Read(in.Path)
	})
	route(api, "PUT /api/file", "save-file", "Save a definition, unless it has changed meanwhile", func(_ context.Context, in *struct {
		AtPath
		Body Save
	}) (folder.File, error) {
		return s.folder.Save(in.Path, in.Body.Text, in.Body.Base, in.Body.Moves)
	})
	route(api, "DELETE /api/file", "delete-file", "Delete a definition, unless it has changed meanwhile", func(_ context.Context, in *struct {
		AtPath
		Base string `query:"base" required:"true"`
	}) (done, error) {
		return done{}, s.folder.Remove(in.Path, in.Base)
	})
	route(api, "GET /api/layout", "read-layout", "Read where a definition's nodes stand", func(_ context.Context, in *AtPath) (Layout, error) {
		return s.folder.Layout(in.Path)
	})
	route(api, "PUT /api/layout", "save-layout", "Save where a definition's nodes stand", func(_ context.Context, in *struct {
		AtPath
		Body Layout
	}) (done, error) {
		return done{}, s.folder.SaveLayout(in.Path, in.Body)
	})
	route(api, "POST /api/data", "upload", "Put a file in data/", func(_ context.Context, in *upload) (uploaded Uploaded, err error) {
		uploaded.Path, uploaded.Source, err = s.folder.Upload(in.Name, in.body, in.Replace)
		return uploaded, err
	})
	api.OpenAPI().Paths["/api/data"].Post.RequestBody = &huma.RequestBody{Required: true,
		Content: map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: "string", Format: "binary"}}}}
}
