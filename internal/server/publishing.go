package server

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/access"
	"penstock/internal/diag"
	"penstock/internal/endpoint"
	"penstock/internal/plan"
	"penstock/internal/tabular"
	"penstock/internal/value"
)

// Endpoint is the version of a published pipe that is being served.
type Endpoint struct {
	Name        string           `json:"name"`
	Pipe        string           `json:"pipe"`
	Description string           `json:"description"`
	Params      []EndpointParam  `json:"params"`
	Columns     []tabular.Column `json:"columns" doc:"Empty if they are not known."`
	Problems    diag.List        `json:"problems" doc:"Those of the saved version."`
	LastGood    bool             `json:"last_good,omitempty" doc:"An earlier version is served in its place."`
}

// EndpointParam is a value that a caller may give.
type EndpointParam struct {
	Name string `json:"name"`
	value.Spec
	Required bool    `json:"required,omitempty"`
	Default  *string `json:"default,omitempty"`
}

// Named names an endpoint, a table or a token.
type Named struct {
	Name string `query:"name" required:"true"`
}

func (s *Server) publishingRoutes(api huma.API) {
	route(api, "GET /api/endpoint", "get-endpoint", "Describe an endpoint as it is served", func(ctx context.Context, in *Named) (Endpoint, error) {
		return s.describeEndpoint(ctx, in.Name)
	})
	route(api, "GET /api/traffic", "get-traffic", "Count and time the requests to an endpoint, or the posts to a table", func(_ context.Context, in *struct {
		Named
		Kind string `query:"kind" required:"true" enum:"endpoint,table"`
	}) (access.Figures, error) {
		if in.Kind == "table" {
			return s.gate.traffic.Table(in.Name), nil
		}
		return s.gate.traffic.Endpoint(in.Name), nil
	})
	route(api, "GET /api/tokens", "list-tokens", "List the API tokens, without their secrets", func(ctx context.Context, _ *struct{}) ([]access.Token, error) {
		tokens, err := s.gate.tokens.List(ctx)
		return append([]access.Token{}, tokens...), err
	})
	route(api, "POST /api/tokens", "create-token", "Make an API token, whose secret is given this once", func(ctx context.Context, in *struct{ Body access.Request }) (access.Made, error) {
		return s.createToken(ctx, in.Body)
	})
	route(api, "DELETE /api/tokens", "revoke-token", "Revoke an API token", func(ctx context.Context, in *Named) (done, error) {
		return done{}, s.gate.tokens.Revoke(ctx, in.Name)
	})
	s.tableRoutes(api)
}

func (s *Server) describeEndpoint(ctx context.Context, name string) (Endpoint, error) {
	served, err := s.endpoints.Describe(ctx, name)
	if refusal, ok := errors.AsType[*endpoint.Refusal](err); ok && refusal.Reason == endpoint.Unknown {
		return Endpoint{}, &plan.UnknownTarget{Diagnostic: refusal.Diagnostic}
	}
	described := Endpoint{Name: served.Name, Pipe: served.Pipe, Description: served.Description, Params: []EndpointParam{},
		Columns: tabular.Shown(served.Columns), Problems: append(diag.List{}, served.Problems...), LastGood: served.LastGood}
	for _, declared := range served.Params {
		param := EndpointParam{Name: declared.Name.Value, Spec: declared.Spec, Required: declared.Default == nil}
		if !param.Required && !declared.Default.Null {
			param.Default = new(declared.Default.String())
		}
		described.Params = append(described.Params, param)
	}
	return described, err
}
