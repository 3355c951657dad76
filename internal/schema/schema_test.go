package schema

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"penstock/internal/node"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/nodes.md")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestReferenceIsCurrent(t *testing.T) {
	const path, mark = "../../docs/nodes.md", "<!-- Generated from the kinds' specs: go test ./internal/schema -update -->\n"
	page := string(must(os.ReadFile(path)))
	head, _, _ := strings.Cut(page, mark)
	want := head + mark + "\n" + Reference()
	if *update {
		must(0, os.WriteFile(path, []byte(want), 0o666))
	} else if page != want {
		t.Error("docs/nodes.md is out of date; run go test ./internal/schema -update")
	}
}

func validator(kind string) func(text string) error {
	compiler := jsonschema.NewCompiler()
	must(0, compiler.AddResource("all.json", must(jsonschema.UnmarshalJSON(strings.NewReader(string(must(json.Marshal(Any()))))))))
	compiled := compiler.MustCompile("all.json" + map[bool]string{true: "#/definitions/" + kind}[kind != ""])
	return func(text string) error {
		return compiled.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(string(must(yaml.YAMLToJSON([]byte(text))))))))
	}
}

func TestSchemaAcceptsWhatTheManualShows(t *testing.T) {
	pipe, anyFile := validator("pipe"), validator("")
	for _, kind := range node.Kinds {
		if err := pipe("nodes:\n- n:\n    " + strings.ReplaceAll(kind.Example, "\n", "\n    ")); err != nil {
			t.Errorf("%s: %v", kind.Key, err)
		}
	}
	files := 0
	for _, page := range append(must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if !regexp.MustCompile(`(?m)^(nodes|name|file|url):`).MatchString(block[1]) {
				continue // a fragment
			}
			if files++; anyFile(block[1]) != nil {
				t.Errorf("%s:\n%s%v", page, block[1], anyFile(block[1]))
			}
		}
	}
	if files < 5 {
		t.Errorf("found only %d files in the manual", files)
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	for kind, mistakes := range map[string][]string{
		"pipe": {
			"nodes: [{a: {filtre: x > 1}}]",
			"nodes: [{a: {filter: {were: x}}}]",
			"nodes: [{a: {filter: x, limit: 1}}]",
			"nodes: [{a: {description: no kind}}]",
			"nodes: [{a: {join: {with: b, match: id, how: outer}}}]",
			"nodes: [{a: {limit: many}}]",
			"nodes: [{a: {sample: {rows: 1, percent: 1}}}]",
			"nodes: [{a: {sql: x, tests: [{uniq: id}]}}]",
			"{nodes: [{a: {sql: x}}], params: [{name: c, type: column}]}",
		},
		"template": {"{nodes: [{a: {sql: x}}], share: x}"},
		"source":   {"options: {delim: x}", "sample: {rows: 5}"},
		"project":  {"timezone: UTC", "{name: x, variables: {a: {type: integer}}}"},
	} {
		validate := validator(kind)
		for _, text := range mistakes {
			if validate(text) == nil {
				t.Errorf("the %s schema accepts %s", kind, text)
			}
		}
	}
}
