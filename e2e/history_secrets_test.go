package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"penstock/internal/store"
)

func TestASecretIsInNoRecordOfARun(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"penstock.yaml":     "name: test\nvariables: {api_token: {default: ''}, region: {default: north}}\n",
		"pipes/called.yaml": "share: called\nparams: [{name: key, default: none}]\nnodes:\n  - n: {sql: 'SELECT length({{ key }}) AS k'}\n",
		"pipes/p.yaml": `nodes:
  - sized:
      sql: |
        SELECT length({{ var.api_token }}) + length({{ var.api_token | upper }}) AS k, {{ var.region }} AS region;
        -- @message
        SELECT 'sent Bearer ' || {{ var.api_token }} AS message;
  - broken: {sql: 'SELECT CAST({{ var.api_token }} || k AS INTEGER) AS k FROM sized'}
  - blocked: {sql: FROM broken}
  - caller: {sql: 'FROM called(key := {{ var.api_token }})'}
`})
	// While this is open, no call empties the write-ahead log.
	state, err := store.Open(t.Context(), p.path(".penstock"))
	p.must(err)
	defer func() { p.must(state.Close()) }()
	free := func(what, text string) {
		t.Helper()
		if at := strings.Index(strings.ToLower(text), "zebra"); at >= 0 {
			t.Errorf("%s holds the secret: %q", what, text[max(at-200, 0):min(at+50, len(text))])
		}
	}
	says := func(call string, wanted ...string) {
		t.Helper()
		stdout, stderr, _ := p.call(strings.Fields(call)...)
		free(call, stdout+stderr)
		for _, want := range wanted {
			if !strings.Contains(stdout+stderr, want) {
				t.Errorf("%s does not say %q:\n%s%s", call, want, stdout, stderr)
			}
		}
	}
	says("run p --var api_token=it's-zebra-1", "sent Bearer (hidden)", "Could not convert", "3 finished, 1 failed, 1 skipped")
	says("run p --json --var=api_token=it's-zebra-1", `"var.api_token": "(hidden)"`, `"var.region": "north"`)
	says("history 1", "--var api_token=(hidden)", "CAST('(hidden)' AS VARCHAR)", "CAST('north' AS VARCHAR)")
	says("history 2 --json", "--var=api_token=(hidden)")
	says("status p.blocked --var api_token=it's-zebra-1", "its last run failed: ")
	says("status p.sized --var api_token=zebra-2", "var.api_token changed\n")
	says("status p.sized --var api_token=it's-zebra-1 --var region=south", "var.region changed from north to south")

	files, err := filepath.Glob(p.path(".penstock/catalogue.db*"))
	p.must(err)
	p.equal("the database, its log and its index", len(files), 3)
	for _, file := range files {
		free(filepath.Base(file), p.read(".penstock/"+filepath.Base(file)))
	}
}
