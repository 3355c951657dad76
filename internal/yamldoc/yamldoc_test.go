package yamldoc

import (
	"slices"
	"strings"
	"testing"
)

func TestAWordIsFoundInEveryStyleOfScalar(t *testing.T) {
	for _, content := range []string{
		"sql: é 'a' WORD b",
		"sql: é\n  a\n\n  WORD b\nnext: 1",
		"\ufeffsql: |\r\n  é\r\n    a WORD\r\n",
		"sql: >- # a comment with W, O, R and D\n  é\n  a WORD",
		`sql: "\"é\"\n\ta WORD"`,
		"sql: 'it''s\n  WORD'",
		"{other: 1, sql: é WORD}",
		"base: &shared a WORD\nsql: *shared",
		"# comment\n---\nsql:\n  a WORD",
	} {
		root, problem := Parse("f", []byte(content))
		if problem != nil {
			t.Fatal(problem)
		}
		r := &Reader{}
		text := r.Text(r.Fields(root, "sql", "next", "other", "base")["sql"])
		at := strings.Index(text.Value, "WORD")
		span := text.Slice(at, at+4).Span()
		if line := []rune(span.Source); len(r.Problems) > 0 || string(line[span.Column-1:][:span.Length]) != "WORD" {
			t.Errorf("%q: found at %+v, %v", content, span, r.Problems)
		}
	}
}

func TestScalarsKeepTheirSpelling(t *testing.T) {
	root, _ := Parse("f", []byte("[007, NO, 1.10, 1e3, 0x1F, 2025-01-01, TRUE, 12345678901234567890123]"))
	want := []string{"007", "NO", "1.10", "1e3", "0x1F", "2025-01-01", "TRUE", "12345678901234567890123"}
	if got := (&Reader{}).Strings(root); !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"a: 1\na: 2":                   "already defined",
		"a: 1\n---\nb: 2":              "a second starts here",
		"a: \xff":                      "not UTF-8",
		strings.Repeat("[", 100_000):   "nested deeper",
		strings.Repeat("- ", 100_000):  "nested deeper",
		strings.Repeat("#", MaxSize+1): "larger than",
	} {
		if _, problem := Parse("f", []byte(content)); problem == nil || !strings.Contains(problem.Message, want) {
			t.Errorf("%.20q gives %v, want %q", content, problem, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a: &x [1, {b: 'c'}, *x]\nd: |\n  e\n? f\n: !!str 1\n")
	f.Fuzz(func(t *testing.T, content string) {
		root, problem := Parse("f", []byte(content))
		if problem != nil {
			if problem.Render() == "" {
				t.Fatal("a problem with no message")
			}
			return
		}
		r := &Reader{}
		var visit func(v Value, depth int)
		visit = func(v Value, depth int) {
			r.Errorf(r.Text(v), "at the text").Render()
			r.Errorf(v.Place(), "at the place").Render()
			for _, child := range append(r.List(v), r.Entries(v)...) {
				if depth < 4 {
					visit(child, depth+1)
				}
			}
		}
		visit(root, 0)
	})
}
