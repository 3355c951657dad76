// Package access keeps the API tokens of an environment, and says what each caller may do.
package access

import (
	"context"
	"slices"
	"strings"
)

// Scope is what a token opens. Names match in any letter case.
type Scope struct {
	// Read names endpoints, and Append tables.
	Read    []string `json:"read,omitempty"`
	Append  []string `json:"append,omitempty"`
	Metrics bool     `json:"metrics,omitempty"`
	// Fixed holds the params that the caller may not choose, as a query string would give them.
	Fixed map[string][]string `json:"fixed,omitempty"`
}

// Grant is what one caller may do. Requests share it, so it must not be changed. The zero value allows nothing.
type Grant struct {
	// Name is the token's, and empty for the owner.
	Name string
	Scope

	owner bool
}

var (
	owner  = &Grant{owner: true}
	nobody = &Grant{}
)

// Owner may do everything.
func Owner() *Grant { return owner }

// IsOwner tells the server's own token, or a signed-in browser, from an API token.
func (g *Grant) IsOwner() bool { return g.owner }

// MayRead takes the name that a pipe is published under.
func (g *Grant) MayRead(endpoint string) bool { return g.owner || holds(g.Read, endpoint) }

// MayAppend takes the name of a kept table.
func (g *Grant) MayAppend(table string) bool { return g.owner || holds(g.Append, table) }

// MayWatch says whether the caller may read the server's metrics.
func (g *Grant) MayWatch() bool { return g.owner || g.Metrics }

func holds(names []string, name string) bool {
	return slices.ContainsFunc(names, func(held string) bool { return strings.EqualFold(held, name) })
}

type grantKey struct{}

// With gives a request its grant.
func With(ctx context.Context, grant *Grant) context.Context {
	return context.WithValue(ctx, grantKey{}, grant)
}

// From never returns nil: a request without a grant may do nothing.
func From(ctx context.Context) *Grant {
	if grant, _ := ctx.Value(grantKey{}).(*Grant); grant != nil {
		return grant
	}
	return nobody
}
