package server

import (
	"context"
	"errors"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"penstock/internal/diag"
	"penstock/internal/folder"
	"penstock/internal/handout"
	"penstock/internal/plan"
	"penstock/internal/preview"
	"penstock/internal/yamldoc"
)

// maxBody holds a pipe and a template of the largest size, escaped as JSON.
const maxBody = 8 * yamldoc.MaxSize

// Failure is the body of every error.
type Failure struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Current is the file that a change would have overwritten.
	Current *folder.File `json:"current,omitempty"`

	status int
}

func (f *Failure) Error() string { return f.Message }

// GetStatus makes it a huma.StatusError.
func (f *Failure) GetStatus() int { return f.status }

func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		failure := &Failure{status: status, Message: message}
		if cause := errors.Join(causes...); cause != nil {
			failure.Hint = cause.Error()
		}
		return failure
	}
}

func failure(err error) *Failure {
	f := &Failure{status: http.StatusInternalServerError, Message: err.Error()}
	if problems := diag.In(err); len(problems) > 0 {
		f.status, f.Message, f.Hint = http.StatusUnprocessableEntity, problems[0].Error(), problems[0].Hint
	}
	if conflict, ok := errors.AsType[*folder.Conflict](err); ok {
		f.status, f.Current = http.StatusConflict, &conflict.Current
	} else if _, unknown := errors.AsType[*plan.UnknownTarget](err); unknown {
		f.status = http.StatusNotFound
	} else if errors.Is(err, preview.ErrReplaced) || errors.Is(err, context.Canceled) {
		f.status = http.StatusGone
	} else if errors.Is(err, handout.ErrBusy) {
		f.status = http.StatusTooManyRequests
	}
	return f
}

type answer[T any] struct{ Body T }

// done is the answer of a call that has none.
type done struct{}

// route registers a call such as "GET /api/project".
func route[In, Out any](api huma.API, pattern, id, summary string, handle func(context.Context, *In) (Out, error)) {
	method, address, _ := strings.Cut(pattern, " ")
	huma.Register(api, huma.Operation{Method: method, Path: address, OperationID: id, Summary: summary, MaxBodyBytes: maxBody},
		func(ctx context.Context, in *In) (*answer[Out], error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, failure(err)
			}
			return &answer[Out]{out}, nil
		})
}

func (s *Server) describe(routes *http.ServeMux) huma.API {
	config := huma.DefaultConfig("Penstock editor", "1")
	config.Info.Description = "The API behind the editor. It may change in any release."
	// The page of documentation would load scripts from another host.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	api := humago.New(routes, config)
	s.projectRoutes(api)
	s.fileRoutes(api)
	s.draftRoutes(api)
	s.resultRoutes(api)
	s.downloadRoutes(api)
	s.presentationRoutes(api)
	s.savedRoutes(api)
	s.runRoutes(api)
	s.publishingRoutes(api)
	s.changes.route(api)
	return api
}

// schemaName tells apart types of one name in two packages, such as EditNode and RunNode.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, from := huma.DefaultSchemaNamer(t, hint), path.Base(t.PkgPath())
	if t.Name() == "" || from == "server" || strings.EqualFold(name, from) {
		return name
	}
	return strings.ToUpper(from[:1]) + from[1:] + name
}
