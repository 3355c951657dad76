package edit

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/yamldoc"
)

const (
	pipeFile     = "pipes/p.yaml"
	templateFile = "templates/p.yaml"
)

var (
	engine *duck.Engine
	root   string
	files  = map[string]string{
		"penstock.yaml":       "name: shop\nvariables: {table: {default: a}, wide: {default: false}}",
		"data/orders.csv":     "id,amount\n1,2\n",
		"data/customers.csv":  "id,name\n1,Ann\n",
		"templates/one.yaml":  "inputs: [events]\nnodes:\n  - kept: {filter: true}\n",
		"templates/two.yaml":  "inputs: [first, second]\nnodes:\n  - both: {union: second}\n",
		"templates/none.yaml": "nodes:\n  - made: {sql: SELECT 1 AS id}\n",
		"pipes/shared.yaml":   "params: [{name: n, default: 1}]\nnodes:\n  - a: {sql: 'SELECT {{ n }} AS id'}\nshare: shared\n",
	}
)

func TestMain(m *testing.M) {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	must(flag.Set("rapid.seed", "1")) // -rapid.seed=0 makes it random again
	var err error
	root, err = os.MkdirTemp("", "edit-")
	must(err)
	for name, content := range files {
		must(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	engine, err = duck.Open(context.Background(), duck.Config{Timezone: "UTC", Connections: 1})
	must(err)
	m.Run()
	must(engine.Close())
	must(os.RemoveAll(root))
}

func compiler(file, text string) (*plan.Compiler, *project.Pipe, error) {
	overlaid := fstest.MapFS{file: {Data: []byte(text)}}
	for name, content := range files {
		overlaid[name] = &fstest.MapFile{Data: []byte(content)}
	}
	p, err := project.Load(overlaid, project.Formats{Names: source.Formats(), SourceName: source.NameInData})
	if err != nil {
		return nil, nil, err
	}
	c, err := plan.NewCompiler(engine, p, root, plan.Request{Drafting: true})
	if file == templateFile {
		return c, p.Template("p"), err
	}
	return c, p.Pipe("p"), err
}

func tracer(file string) Tracer {
	return func(ctx context.Context, text string) (plan.Traced, error) {
		c, pipe, err := compiler(file, text)
		if err != nil {
			return plan.Traced{}, err
		}
		return c.Reads(ctx, pipe)
	}
}

// yaml is a value as it is written, with no short form expanded.
func yaml(text string) *Value {
	t, problem := yamldoc.Edit("body", []byte(text)).Tree()
	if problem != nil {
		panic(problem)
	}
	return new(valueOf(t))
}

// change is an edit of a pipe, or of a template if it starts with `inputs:`. It is refused if after starts with "!".
type change struct {
	name, before string
	edit         Edit
	after        string
}

func checkChanges(t *testing.T, changes []change) {
	t.Helper()
	for _, c := range changes {
		file := pipeFile
		if strings.HasPrefix(c.before, "inputs:") {
			file = templateFile
		}
		for _, lineBreak := range []string{"\n", "\r\n"} {
			before, after := strings.ReplaceAll(c.before, "\n", lineBreak), strings.ReplaceAll(c.after, "\n", lineBreak)
			if lineBreak != "\n" && before == c.before {
				continue
			}
			got, err := Apply(t.Context(), file, before, c.edit, tracer(file))
			if reason, refused := strings.CutPrefix(after, "!"); refused {
				checkRefusal(t, c.name, err, reason)
			} else if err != nil || got.Text != after {
				t.Errorf("%s, with %q: got %v and\n%s\nwant\n%s", c.name, lineBreak, err, got.Text, after)
				break
			}
		}
	}
}

func checkRefusal(t *testing.T, name string, err error, reason string) {
	t.Helper()
	if problem, ok := errors.AsType[*diag.Diagnostic](err); !ok || !strings.Contains(problem.Message, reason) || problem.Hint == "" {
		t.Errorf("%s: got %v, want a refusal with a hint that says %q", name, err, reason)
	}
}
