package server

import (
	"encoding/json"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite web/openapi.json")

// The editor's client is generated from this file.
func TestTheCommittedDocumentIsCurrent(t *testing.T) {
	const path = "../../web/openapi.json"
	current, err := json.MarshalIndent(Document(), "", " ")
	if err == nil && *update {
		err = os.WriteFile(path, append(current, '\n'), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if committed, _ := os.ReadFile(path); string(committed) != string(current)+"\n" {
		t.Error("web/openapi.json is out of date; run `make web`")
	}
}
