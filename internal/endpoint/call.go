package endpoint

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"penstock/internal/access"
	"penstock/internal/format/output"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/value"
)

// Formats are the extensions of an endpoint's address.
var Formats = []string{"json", "csv", "ndjson", "parquet"}

// MediaTypes are keyed by those.
var MediaTypes = map[string]string{"json": "application/json", "csv": "text/csv; charset=utf-8", "ndjson": "application/x-ndjson", "parquet": "application/vnd.apache.parquet"}

// call is a request that has been checked against one version of its endpoint.
type call struct {
	*version
	format  output.Format
	date    string
	arrived time.Time
	// given has an entry for each of the pipe's params.
	given []given
	// key is the same for calls that ask the same.
	key string
}

// given is a param as the caller typed it, and as it was read. It has no texts if it was left out.
type given struct {
	texts []string
	value value.Value
}

func (v *version) call(request Request, arrived time.Time) (*call, error) {
	format := strings.ToLower(request.Format)
	if !slices.Contains(Formats, format) {
		return nil, refuse(Unknown, "an endpoint's address ends in the name of a format, as in %s.json", v.name).suggest(format, Formats)
	}
	c := &call{version: v, date: arrived.In(v.project.Zone).Format(time.DateOnly), arrived: arrived, given: make([]given, len(v.pipe.Params))}
	c.format, _ = output.Named(format) // each of Formats is one
	query, err := url.ParseQuery(request.Query)
	if err != nil {
		return nil, refuse(Invalid, "the query string cannot be read: %v", err).hint("percent-encode each value, and join the params with &")
	}
	if err := c.gather(query, request.Grant); err != nil {
		return nil, err
	}
	if err := c.parse(request.Grant); err != nil {
		return nil, err
	}
	c.key = c.spell(format, func(int) bool { return true })
	return c, nil
}

func (v *version) param(name string) int {
	return slices.IndexFunc(v.pipe.Params, func(param project.Declaration) bool { return strings.EqualFold(param.Name.Value, name) })
}

func fixes(grant *access.Grant, name string) bool {
	for fixed := range grant.Fixed {
		if strings.EqualFold(fixed, name) {
			return true
		}
	}
	return false
}

// open lists the params that a caller may choose.
func (v *version) open(grant *access.Grant) []project.Declaration {
	return slices.DeleteFunc(slices.Clone(v.pipe.Params), func(param project.Declaration) bool { return fixes(grant, param.Name.Value) })
}

// admits fails closed, since renaming a param would otherwise show a token every row.
func (v *version) admits(grant *access.Grant) error {
	for name, texts := range grant.Fixed {
		if v.param(name) < 0 || len(texts) == 0 {
			return refuse(Forbidden, "the token fixes param %q, which endpoint %q does not take", name, v.name).hint("ask for a new token")
		}
	}
	return nil
}

func (c *call) gather(query url.Values, grant *access.Grant) error {
	if err := c.admits(grant); err != nil {
		return err
	}
	for name, texts := range grant.Fixed {
		c.given[c.param(name)].texts = texts
	}
	names := slices.Sorted(maps.Keys(query))
	if i := slices.IndexFunc(names, func(name string) bool { return fixes(grant, name) }); i >= 0 {
		return refuse(Forbidden, "the token fixes param %q", names[i]).hint("leave it out")
	}
	for _, name := range names {
		i := c.param(name)
		if i < 0 {
			return refuse(Invalid, "endpoint %q has no param named %.100q", c.name, name).hint("it takes none").suggest(clip(name), project.Names(c.open(grant)))
		}
		c.given[i].texts = append(c.given[i].texts, query[name]...)
	}
	return nil
}

// clip keeps the search for a near name cheap.
func clip(name string) string { return name[:min(len(name), 100)] }

func (c *call) parse(grant *access.Grant) (err error) {
	for i, param := range c.pipe.Params {
		g, name := &c.given[i], param.Name.Value
		if g.texts == nil && param.Default == nil {
			return refuse(Invalid, "param %q is required", name).hint("add %s=VALUE to the query string", name)
		} else if g.texts == nil {
			continue
		}
		if g.value, err = param.FromCaller(g.texts, c.project.Zone); err != nil && fixes(grant, name) {
			return refuse(Forbidden, "the token fixes param %q to a value of another type", name).hint("ask for a new token")
		} else if err != nil {
			return refuse(Invalid, "wrong value for param %q: %.200v", name, err)
		}
	}
	return nil
}

// spell names the call, with the values of some params and only the form of the others.
func (c *call) spell(prefix string, byValue func(param int) bool) string {
	key := append(append(append(make([]byte, 0, 96), c.id...), c.date...), prefix...)
	for i, g := range c.given {
		if key = append(key, '&'); g.texts != nil && !byValue(i) {
			key = append(key, jinja.Form(g.value)...)
			continue
		}
		// The texts are as typed, since a pipe that it reads may take one as another type.
		for _, text := range g.texts {
			key = append(append(strconv.AppendInt(append(key, '='), int64(len(text)), 10), ':'), text...)
		}
	}
	return string(key)
}

// shape is the same for calls that compile to the same plan, as far as is known of the version's params.
func (c *call) shape() string {
	return c.spell("", func(param int) bool { return c.shaping[param].Load() })
}

func (c *call) request(environment string) plan.Request {
	request := plan.Request{Environment: environment, Date: c.date, Params: map[string][]string{}}
	for i, g := range c.given {
		if g.texts != nil {
			request.Params[c.pipe.Params[i].Name.Value] = g.texts
		}
	}
	return request
}

func (c *call) givenNames() []string { return slices.Sorted(maps.Keys(c.request("").Params)) }

// bound gives a prepared statement this call's values in the place of those that it was compiled with.
func (c *call) bound(values jinja.Bindings) map[string]any {
	bound := make(map[string]any, len(values)+1)
	for name, binding := range values {
		if v := binding.Value; v.Origin == nil {
			bound[name] = v.Bound()
		} else {
			bound[name] = c.given[c.param(v.Origin.Param)].value.Bound()
		}
	}
	return bound
}
