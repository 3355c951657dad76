// Package sqlast reads DuckDB's parse tree of a SELECT: what it reads, how it behaves, and whether
// it is allowed.
package sqlast

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/sqltext"
)

// Query is what the parse tree says of one SELECT.
type Query struct {
	// SQL runs from the statement's first token to its last, with no semicolon or comment after.
	SQL diag.Text
	// Hash leaves out layout, comments and the case of keywords.
	Hash string
	// Tables are the reads of anything but the query's own CTEs, in the order written.
	Tables []Table
	CTEs   []string
	// Params are the named parameters, each with a place where it is used.
	Params map[string]diag.Text
	// Columns holds the names that it uses as columns, in lower case.
	Columns map[string]bool
	// Early lists the calls that could be computed before the query's join.
	Early []Call
	// Draws means that it is volatile by chance, and not only by the clock.
	Draws bool
	Traits

	tokens []sqltext.Token
	stars  []Star
	root   tree
}

// Traits tell the planner how a query behaves.
type Traits struct {
	// Volatile means that it may give other rows next time, as with random() or now().
	Volatile bool
	// OrderDependent means that its rows depend on the order in which its input arrives.
	OrderDependent bool
	// Reduces means that it aggregates or limits, so its output is probably small.
	Reduces bool
	// Sorted means that it ends with ORDER BY.
	Sorted bool
	// Joins means that it matches the rows of one table with those of another.
	Joins bool
}

var locations = regexp.MustCompile(`"query_location(_length)?":\d+,?`)

// answer is the parser's. It is shared by every parse of the same text, so nothing may change it.
type answer struct {
	Error      bool
	Type       string `json:"error_type"`
	Message    string `json:"error_message"`
	Location   string
	Statements []tree

	hash string
}

// serialize gives nil for a tree that is too deep to decode.
func serialize(ctx context.Context, engine *duck.Engine, sql string) (*answer, error) {
	serialized, err := engine.Serialize(ctx, sql)
	parsed := &answer{hash: digest.Of(locations.ReplaceAllString(serialized, ""))}
	if json.Unmarshal([]byte(serialized), parsed) != nil {
		return nil, err
	}
	return parsed, nil
}

// Parse checks that sql is one SELECT which reads only named tables, and defines the State and Merge
// functions that it calls. The error is a diag.List unless the engine itself failed.
func Parse(ctx context.Context, engine *duck.Engine, sql diag.Text) (*Query, error) {
	sql, tokens, problem := trim(sql)
	if problem != nil {
		return nil, diag.List{problem}
	}
	if spelled := respell(sql, tokens); spelled.Value != sql.Value {
		sql, tokens = spelled, sqltext.Code(spelled.Value)
	}
	parsed, err := duck.Remember(engine, "tree "+sql.Value, func() (*answer, error) { return serialize(ctx, engine, sql.Value) })
	if err != nil {
		return nil, err
	} else if parsed == nil {
		return nil, diag.List{sql.Errorf(diag.Syntax, "the SQL is nested too deeply")}
	}
	switch {
	case parsed.Type == "not implemented": // how DuckDB declines to serialize anything but a SELECT
		return nil, diag.List{notSelect(sql, tokens)}
	case parsed.Error:
		start, length := duck.Location(parsed.Location)
		return nil, diag.List{At(sql, start, length).Errorf(diag.Syntax, "%s", parsed.Message)}
	case len(parsed.Statements) != 1:
		return nil, diag.List{sql.Errorf(diag.Syntax, "expected one SELECT")}
	}
	root := parsed.Statements[0].child("node")
	w := walker{query: &Query{
		SQL:     sql,
		Hash:    parsed.hash,
		Params:  map[string]diag.Text{},
		Columns: map[string]bool{},
		tokens:  tokens,
		root:    root,
		Traits:  Traits{Reduces: reduces(root, nil), Sorted: slices.ContainsFunc(root.children("modifiers"), isOrder)},
	}}
	w.walk(parsed.Statements[0], nil)
	if len(w.problems) > 0 {
		return nil, w.problems.Sorted()
	}
	slices.SortFunc(w.query.Tables, func(a, b Table) int { return cmp.Compare(a.Start, b.Start) })
	w.query.Tables = slices.CompactFunc(w.query.Tables, func(a, b Table) bool { return a.Start == b.Start })
	w.query.Early = w.earlyCalls(root)
	needed := macrosFor(tokens)
	for _, m := range needed {
		w.query.Hash = digest.Of(w.query.Hash, m.sql)
	}
	return w.query, define(ctx, engine, needed)
}

func isOrder(modifier tree) bool { return modifier.text("type") == "ORDER_MODIFIER" }

// At is the part of sql that DuckDB pointed at, or all of it when it pointed nowhere.
func At(sql diag.Text, start, length int) diag.Text {
	if start < 0 || start > len(sql.Value) {
		return sql
	}
	return sql.Slice(start, min(start+length, len(sql.Value)))
}

// trim drops what surrounds the statement, so that it can stand inside parentheses.
func trim(sql diag.Text) (diag.Text, []sqltext.Token, *diag.Diagnostic) {
	if at := strings.IndexByte(sql.Value, 0); at >= 0 {
		return sql, nil, At(sql, at, 1).Errorf(diag.Syntax, "the SQL holds a NUL character")
	}
	all := sqltext.Scan(sql.Value)
	if n := len(all); n > 0 && all[n-1].Open && !strings.HasPrefix(all[n-1].Text, "--") {
		return sql, nil, At(sql, all[n-1].Start, 1).Errorf(diag.Syntax, "this quote or comment is never closed")
	}
	tokens := sqltext.Code(sql.Value)
	for len(tokens) > 0 && tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return sql, nil, sql.Errorf(diag.Syntax, "expected a SELECT, but the SQL is empty")
	}
	if i := slices.IndexFunc(tokens, func(t sqltext.Token) bool { return t.Is(";") }); i >= 0 {
		return sql, nil, sql.Slice(tokens[i+1].Start, tokens[i+1].End).Errorf(diag.Forbidden, "only one SELECT is allowed here").
			Hintf("give each step a node of its own, and start a test with a line such as `-- @test NAME`")
	}
	sql = sql.Slice(tokens[0].Start, tokens[len(tokens)-1].End)
	return sql, sqltext.Code(sql.Value), nil
}

func notSelect(sql diag.Text, tokens []sqltext.Token) *diag.Diagnostic {
	if i := slices.IndexFunc(tokens, func(t sqltext.Token) bool { return t.Is("PIVOT", "PIVOT_WIDER") }); i >= 0 {
		return sql.Slice(tokens[i].Start, tokens[i].End).Errorf(diag.Syntax, "a PIVOT must list its columns").
			Hintf("use a pivot node, or name the values, as in PIVOT sales ON year IN (2024, 2025) USING sum(amount)")
	}
	return sql.Slice(0, tokens[0].End).Errorf(diag.Forbidden, "only SELECT is allowed here").
		Hintf("SQL never changes data or settings; an export node writes a file")
}
