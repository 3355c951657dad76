package server

import (
	"context"
	"os"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/present"
	"penstock/internal/sample"
)

// Place is an output's address, as it will be once the moves are saved.
type Place struct {
	Address string                   `json:"address"`
	Moves   map[string]present.Moves `json:"moves,omitempty"`
}

// ViewChange saves a view or, with no sample, deletes it.
type ViewChange struct {
	Address string         `json:"address"`
	Name    string         `json:"name"`
	Sample  *sample.Sample `json:"sample,omitempty"`
}

// Description is that of a column or, with none, of the output. Empty text deletes it.
type Description struct {
	Address string `json:"address"`
	Column  string `json:"column,omitempty"`
	Text    string `json:"text"`
}

// Copying names two definitions by their paths. The moves are the unsaved ones of the first.
type Copying struct {
	From  string        `json:"from"`
	To    string        `json:"to"`
	Moves present.Moves `json:"moves,omitempty"`
}

func (s *Server) presentationRoutes(api huma.API) {
	route(api, "POST /api/copies", "copy-entries", "Give a pipe the views, charts and descriptions of another", func(_ context.Context, in *struct{ Body Copying }) (done, error) {
		return done{}, s.folder.CopyEntries(in.Body.From, in.Body.To, in.Body.Moves)
	})
	route(api, "POST /api/views", "list-views", "List an output's saved views", func(_ context.Context, in *struct{ Body Place }) ([]present.View, error) {
		views, err := present.ReadViews(os.DirFS(s.config.Root), in.Body.Moves)
		return views.At(in.Body.Address), err
	})
	route(api, "PUT /api/views", "save-view", "Save or delete a view", func(_ context.Context, in *struct{ Body ViewChange }) (done, error) {
		return done{}, s.folder.SaveView(in.Body.Address, in.Body.Name, in.Body.Sample)
	})
	route(api, "PUT /api/descriptions", "save-description", "Save or delete a description", func(_ context.Context, in *struct{ Body Description }) (done, error) {
		return done{}, s.folder.Describe(in.Body.Address, in.Body.Column, in.Body.Text)
	})
}
