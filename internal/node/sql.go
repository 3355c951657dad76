package node

import (
	"regexp"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/sqltext"
)

func init() {
	register(&Kind{
		Field:   spec.Field{Key: "sql", Type: spec.Query, Doc: "One SELECT, in DuckDB's dialect. It names its inputs in FROM; see [Pipes](pipes.md#sql-nodes)."},
		Example: "sql: SELECT * FROM orders WHERE status = 'paid'",
		read: func(r *spec.Reader, d *Definition) {
			if d.SQL = d.Settings.Text; d.From.Value != "" {
				r.Errorf(d.From, "a sql node takes no \"from\"").Hintf("it names its inputs in FROM")
			}
		},
	})
}

var (
	directive    = regexp.MustCompile(`^--\s*@(\w+)\s*(.*?)\s*$`)
	testHeadline = regexp.MustCompile(`^([\pL\d_-]*)\s*(?::\s*(\S*))?$`)
)

// Sections splits expanded SQL into the node's query and the `-- @test` and `-- @message` after it.
func Sections(sql diag.Text) (query diag.Text, tests []Test, problems diag.List) {
	query = sql
	body, start := &query, 0
	for _, token := range sqltext.Scan(sql.Value) {
		match := directive.FindStringSubmatch(token.Text)
		if token.Kind != sqltext.Comment || match == nil {
			continue
		}
		at, word := sql.Slice(token.Start, token.End), strings.ToLower(match[1])
		if word != "test" && word != "message" {
			// Left as a comment, a misspelt @test would be a test that never runs.
			if nearest := diag.Nearest(word, []string{"test", "message"}); nearest != "" {
				problems = append(problems, at.Errorf(diag.Syntax, "unknown directive @%s", match[1]).Hintf("did you mean @%s?", nearest))
			}
			continue
		}
		test := Test{Name: word, Place: at, Message: word == "message"}
		if problem := test.readHeadline(match[2]); problem != nil {
			problems = append(problems, problem)
		}
		*body = sql.Slice(start, token.Start)
		tests = append(tests, test)
		body, start = &tests[len(tests)-1].SQL, token.Start
	}
	*body = sql.Slice(start, len(sql.Value))
	return query, tests, problems
}

func (t *Test) readHeadline(headline string) *diag.Diagnostic {
	match := testHeadline.FindStringSubmatch(headline)
	if match == nil {
		return t.Place.Errorf(diag.Syntax, "expected `-- @test NAME`, `-- @test NAME: warning` or `-- @message`")
	}
	if match[1] != "" {
		t.Name = match[1]
	}
	severity := strings.ToLower(match[2])
	if t.Warning = severity == "warning"; !t.Warning && severity != "" && severity != "error" {
		return t.Place.Errorf(diag.Syntax, "%q is not a valid severity", match[2]).Suggest(severity, severities)
	}
	return nil
}
