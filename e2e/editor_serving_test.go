package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"penstock/internal/access"
	"penstock/internal/edit"
	"penstock/internal/preview"
	"penstock/internal/server"
)

func TestAnOfferThatCannotWorkIsRefusedBeforeSaving(t *testing.T) {
	t.Parallel()
	const file, nodes = "pipes/p.yaml", "nodes:\n  - a: {sql: SELECT 1 AS id}\n"
	e := newEditor(t, map[string]string{"data/orders.csv": "id\n1\n", "tables/users.yaml": "columns: {id: INT}\nkey: [id]\n", "pipes/other.yaml": nodes + "share: taken\n"})
	offer := func(text, kind, name string) server.Change {
		return server.Change{Subject: preview.Subject{Pipe: "p", Drafts: map[string]string{file: text}}, File: file, Edits: []edit.Edit{{Op: edit.Offer, Kind: kind, Name: name}}}
	}
	for want, change := range map[string]server.Change{
		"data/orders.csv":   offer(nodes, "to", "Orders"),
		"pipes/other.yaml":  offer(nodes, "publish", "taken"),
		"tables/users.yaml": offer(nodes, "share", "users_quarantine"),
		"has a key":         offer(nodes, "to", "users"),
		"has no params":     offer("params: [{name: n}]\n"+nodes, "to", "fresh"),
	} {
		e.refusesWith(want, "POST /api/draft", change)
	}
	// A fault that it had before is no reason.
	e.equal("the text", ask[preview.Draft](e, "POST /api/draft", offer("colour: red\n"+nodes, "to", "fresh")).Output, "a")
}

func TestTheEditorDescribesAnEndpointAndItsCallers(t *testing.T) {
	t.Parallel()
	const pipe = "params: [{name: n, type: int}, {name: tags, default: [a]}, {name: day, type: date, optional: true}]\n" +
		"nodes:\n  - a: {sql: 'SELECT {{ n }}::BIGINT AS n'}\npublish: echo\n"
	e := newProject(t, map[string]string{"pipes/p.yaml": pipe}).start(ownersToken, "serve", "--addr", "127.0.0.1:0").editor
	described := ask[server.Endpoint](e, "GET /api/endpoint?name=ECHO", nil)
	params, err := json.Marshal(described.Params)
	e.must(err)
	e.equal("params", string(params), `[{"name":"n","type":"int","required":true},{"name":"tags","type":"string","list":true,"default":"[a]"},{"name":"day","type":"date"}]`)
	e.equal("columns", fmt.Sprint(described.Name, described.Columns), "echo[{n BIGINT}]")
	e.equal("an unknown one", e.send("GET /api/endpoint?name=p", nil).status, http.StatusNotFound)

	made := ask[access.Made](e, "POST /api/tokens", access.Request{Name: "site", Scope: access.Scope{Read: []string{"echo"}}})
	asSite := func(call string) int {
		request := e.request(t.Context(), call, nil)
		request.Header.Set("Authorization", "Bearer "+made.Secret)
		return exchange(request).status
	}
	e.equal("statuses", fmt.Sprint(asSite("GET /v1/pipes/echo.json?n=1"), asSite("GET /v1/pipes/echo.json"), asSite("GET /api/tokens") >= 400), "200 400 true")
	listed := e.send("GET /api/tokens", nil).body
	e.equal("the list has the token, and not its secret", fmt.Sprint(strings.Contains(listed, `"site"`), strings.Contains(listed, made.Secret)), "true false")
	total := ask[access.Figures](e, "GET /api/traffic?kind=endpoint&name=echo", nil).Total
	e.equal("requests, and those refused", fmt.Sprint(total.Requests, total.Refused), "2 1")
	ask[any](e, "DELETE /api/tokens?name=site", nil)
	e.equal("once revoked", asSite("GET /v1/pipes/echo.json?n=1"), http.StatusUnauthorized)

	e.write("pipes/p.yaml", strings.Replace(pipe, "SELECT", "SELECT nothing,", 1))
	e.await("the broken edit", func() bool {
		described = ask[server.Endpoint](e, "GET /api/endpoint?name=echo", nil)
		return described.LastGood
	})
	e.mentions(described.Problems.Error(), "nothing")
}
