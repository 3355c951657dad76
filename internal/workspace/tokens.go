package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"penstock/internal/access"
	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/store"
)

// CreateToken checks a token's scope against the project, and makes it. The tokens lie in the state folder.
func CreateToken(ctx context.Context, p *project.Project, state string, tokens *access.Store, request access.Request) (_ access.Made, err error) {
	if request.Scope, err = declaredScope(p, request.Scope); err != nil {
		return access.Made{}, err
	}
	if err := store.Prepare(state); err != nil {
		return access.Made{}, err
	}
	return tokens.Create(ctx, request, p.Zone)
}

// EndpointNames lists the names under which pipes are published.
func EndpointNames(p *project.Project) (names []string) {
	for _, pipe := range p.Pipes {
		if pipe.Published.Value != "" {
			names = append(names, pipe.Published.Value)
		}
	}
	return names
}

// EventTableNames lists the tables that take events.
func EventTableNames(p *project.Project) (names []string) {
	for _, table := range p.Tables {
		if len(table.Columns) > 0 {
			names = append(names, table.Name)
		}
	}
	return names
}

// declaredScope spells each name as the project does.
func declaredScope(p *project.Project, asked access.Scope) (scope access.Scope, err error) {
	scope.Metrics = asked.Metrics
	if scope.Read, err = spelledAs(EndpointNames(p), asked.Read, "no pipe is published as %q", "give a pipe `publish: NAME`"); err != nil {
		return scope, err
	}
	if scope.Append, err = spelledAs(EventTableNames(p), asked.Append, "no table named %q takes events", "declare its columns in tables/NAME.yaml"); err != nil {
		return scope, err
	}
	if len(asked.Fixed) > 0 {
		scope.Fixed = map[string][]string{}
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Fixed)) {
		declared, err := fixable(p, scope.Read, name, asked.Fixed[name])
		if err != nil {
			return scope, err
		} else if scope.Fixed[declared] != nil {
			return scope, diag.Usagef("the param %q is fixed under two spellings", declared)
		}
		scope.Fixed[declared] = asked.Fixed[name]
	}
	return scope, nil
}

func spelledAs(known, asked []string, missing, hint string) (names []string, err error) {
	for _, name := range asked {
		at := slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
		if at < 0 {
			return nil, diag.Usagef(missing, name).Hintf("%s", hint).Suggest(name, known)
		}
		names = append(names, known[at])
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// fixable wants the param of every endpoint, since one without it would give the token all of its rows.
func fixable(p *project.Project, endpoints []string, name string, texts []string) (declared string, err error) {
	if len(texts) == 0 {
		return "", diag.Usagef("the fixed param %q has no value", name)
	}
	for _, endpoint := range endpoints {
		pipe := p.Readable(endpoint)
		if pipe == nil || len(pipe.Problems) > 0 {
			return "", diag.Usagef("endpoint %q is not valid, so its params cannot be checked", endpoint).Hintf("`penstock check` says what is wrong")
		}
		at := slices.IndexFunc(pipe.Params, func(d project.Declaration) bool { return strings.EqualFold(d.Name.Value, name) })
		if at < 0 {
			return "", diag.Usagef("endpoint %q has no param %q to fix", endpoint, name).Hintf("every endpoint that a token reads must declare each param that it fixes")
		}
		if _, err := pipe.Params[at].Parse(texts, p.Zone); err != nil {
			return "", diag.Usagef("param %q of endpoint %q: %v", name, endpoint, err)
		}
		name = pipe.Params[at].Name.Value
	}
	return name, nil
}
