package sqlast

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"penstock/internal/duck"
	"penstock/internal/sqltext"
)

//go:embed states.sql
var statesSQL string

// macro is one statement of states.sql.
type macro struct {
	name, sql string
	// calls names the functions in it, in lower case.
	calls []string
}

// macros come after those that they call.
var macros = sync.OnceValue(func() (all []macro) {
	tokens := sqltext.Code(statesSQL)
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t sqltext.Token) bool { return t.Is(";") })
		calls := called(tokens[:end])
		all = append(all, macro{name: calls[0], sql: statesSQL[tokens[0].Start:tokens[end].End], calls: calls[1:]})
		tokens = tokens[end+1:]
	}
	return all
})

func called(tokens []sqltext.Token) (names []string) {
	for i := range tokens {
		if name := callAt(tokens, i); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// callAt gives the name in lower case, if the token is one with a parenthesis after it.
func callAt(tokens []sqltext.Token, i int) string {
	if kind := tokens[i].Kind; (kind != sqltext.Word && kind != sqltext.QuotedName) || i+1 == len(tokens) || !tokens[i+1].Is("(") {
		return ""
	}
	return strings.ToLower(tokens[i].Name())
}

// macrosFor lists what must be defined before the tokens can be bound. Most SQL needs none, and never reads states.sql.
func macrosFor(tokens []sqltext.Token) (needed []macro) {
	wanted := slices.DeleteFunc(called(tokens), func(name string) bool {
		_, ours := stateFunctions[name]
		return !ours && !strings.HasPrefix(name, "penstock_")
	})
	if len(wanted) == 0 {
		return nil
	}
	for _, m := range slices.Backward(macros()) {
		if slices.Contains(wanted, m.name) {
			needed, wanted = append(needed, m), append(wanted, m.calls...)
		}
	}
	slices.Reverse(needed)
	return needed
}

// defining makes goroutines take turns, since two that created one macro would conflict.
var defining sync.Mutex

func define(ctx context.Context, engine *duck.Engine, needed []macro) error {
	if len(needed) == 0 {
		return nil
	}
	defining.Lock()
	defer defining.Unlock()
	for _, m := range needed {
		// A cancelled statement may have taken effect all the same.
		create := duck.Statement{SQL: strings.Replace(m.sql, "CREATE", "CREATE OR REPLACE", 1)}
		if _, err := duck.Remember(engine, "macro "+m.name, func() (int64, error) { return engine.Exec(ctx, create) }); err != nil {
			return err
		}
	}
	return nil
}

// DefineStates makes the State and Merge functions in sql known to an engine that has not parsed it.
func DefineStates(ctx context.Context, engine *duck.Engine, sql string) error {
	return define(ctx, engine, macrosFor(sqltext.Code(sql)))
}

// StateMacros gives the statements that let a bare DuckDB shell run sql, each ending a line. It is empty for most SQL.
func StateMacros(sql string) string {
	var script strings.Builder
	for _, m := range macrosFor(sqltext.Code(sql)) {
		script.WriteString(strings.Replace(m.sql, "CREATE", "CREATE OR REPLACE TEMP", 1) + "\n")
	}
	return script.String()
}
