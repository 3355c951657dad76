package e2e

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

var tenantFiles = map[string]string{"data/sales.csv": salesCSV, "tables/logs.yaml": "columns: {who: INTEGER}\n",
	"penstock.yaml":       "name: shop\nvariables: {least: {type: int, default: 0}}\nenvironments: {dev: {}, prod: {variables: {least: 2}}}\n",
	"pipes/orders.yaml":   publishedAs("orders", "{name: region}, {name: floor, type: int, default: 0}", "SELECT id FROM sales WHERE region = {{ region }} AND id > {{ floor }} + {{ var.least }}"),
	"pipes/ordering.yaml": publishedAs("ordering", "{name: ids, type: list, items: int, default: [1, 2]}", "SELECT amount, [day] AS days FROM sales WHERE id IN {{ ids }}"),
	"pipes/draft.yaml":    "nodes: [{a: {sql: SELECT 1}}]\nshare: draft\n"}

func TestAWrongRequestIsToldWhatIsWrong(t *testing.T) {
	t.Parallel()
	p := newProject(t, tenantFiles).publishing("prod")
	p.equal("the served environment", p.text("Orders.CSV?REGION=North"), "id\n3\n")
	p.refuses("orders.json", 400, `"region" is required`)
	p.refuses("orders.json?region=a&flor=1", 400, `"flor"`, `did you mean "floor"`)
	p.refuses("orders.json?region=a&floor=1.5", 400, `"floor"`, "whole number")
	p.refuses("orders.json?region=a&Region=b", 400, `"region"`, "not 2 values")
	p.refuses("orders.json?region=%ff", 400, `"region"`)
	p.refuses("orders.json?region=%zz", 400, "query string")
	p.refuses("ordering.json?ids=1&ids=x", 400, `"ids"`)
	p.refuses("ordrs.json", 404, `did you mean "orders"`)
	p.refuses("draft.json", 404, "publish: draft")
	p.refuses("orders.xlsx", 404, "parquet")
	p.refuses("orders", 404, "orders.json")
}

func TestATokenReadsOnlyWhatItMay(t *testing.T) {
	t.Parallel()
	owner := newPublisher(t, tenantFiles)
	north, south := owner.as("north", "--read", "orders", "--param", "region=North"), owner.as("south", "--read", "orders", "--param", "region=South")
	north.serves("orders.csv", "id\n1\n3\n", "miss")
	south.serves("orders.csv", "id\n2\n", "miss")
	north.serves("orders.csv?floor=1", "id\n3\n", "miss")
	north.refuses("orders.csv?REGION=North", 403, "fixes")
	north.equal("the cache's scope", north.get("orders.csv").header.Get("Cache-Control"), "private, no-cache")
	existing, madeUp := north.refuses("ordering.json", 403), north.refuses("orderink.json", 403)
	owner.equal("what tells a real name", strings.Replace(existing.body, "ordering", "orderink", 1), madeUp.body)

	owner.write("pipes/orders.yaml", publishedAs("orders", "{name: area, optional: true}", "SELECT id FROM sales"))
	north.refuses("orders.csv", 403, "does not take")
	owner.write("pipes/orders.yaml", "nodes: [{a: {sql: SELECT 1}}]\n")
	if got := north.refuses("orders.csv", 404); strings.Contains(got.body, "ordering") || strings.Contains(got.body, "pipes/") {
		t.Errorf("a token learnt too much: %s", got.body)
	}
}

func TestThePublicDocumentHoldsWhatTheCallerMayUse(t *testing.T) {
	t.Parallel()
	owner := newPublisher(t, tenantFiles)
	paths := func(p publisher) map[string]json.RawMessage {
		var document struct {
			OpenAPI string
			Paths   map[string]json.RawMessage
		}
		p.must(json.Unmarshal([]byte(exchange(p.asking(t.Context(), http.MethodGet, "/v1/openapi.json", "")).body), &document))
		p.equal("the version", document.OpenAPI, "3.1.0")
		return document.Paths
	}
	all := paths(owner)
	owner.equal("the owner's paths", len(all), 9)
	for _, part := range []string{`"name":"ids","required":false,"schema":{"default":[1,2],"items":{"format":"int64","type":"integer"},"type":"array"}`,
		`"days":{"description":"DATE[]","items":{"type":["string","null"]},"type":["array","null"]}`} {
		owner.equal(part, strings.Contains(string(all["/v1/pipes/ordering.json"]), part), true)
	}
	some := paths(owner.as("north", "--read", "orders", "--param", "region=North"))
	owner.equal("a reader's paths", fmt.Sprint(slices.Sorted(maps.Keys(some))), "[/v1/pipes/orders.csv /v1/pipes/orders.json /v1/pipes/orders.ndjson /v1/pipes/orders.parquet]")
	owner.equal("a fixed param is offered", strings.Contains(string(some["/v1/pipes/orders.json"]), "region"), false)
	owner.equal("a writer's paths", fmt.Sprint(slices.Sorted(maps.Keys(paths(owner.as("app", "--append", "logs"))))), "[/v1/events/logs]")
}

func TestTagsCompressionAndHead(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/size.csv": "n\n1\n",
		"pipes/p.yaml": publishedAs("p", "{name: rows, type: int}", "SELECT i, md5(i::VARCHAR) AS text FROM range(100000) t(i), size WHERE i < {{ rows }} * n ORDER BY i")})
	for _, address := range []string{"p.json?rows=100", "p.csv?rows=100000"} {
		p.write("data/size.csv", "n\n1\n")
		plain := p.get(address, "Accept-Encoding", "gzip;q=0, identity")
		tag := plain.header.Get("ETag")
		p.equal("the length", plain.header.Get("Content-Length"), fmt.Sprint(len(plain.body)))
		zipped, err := gzip.NewReader(strings.NewReader(p.get(address, "Accept-Encoding", "br, GZIP").body))
		p.must(err)
		unzipped, err := io.ReadAll(zipped)
		p.must(err)
		p.equal("the same when unzipped", string(unzipped) == plain.body, true)
		head := exchange(p.asking(t.Context(), http.MethodHead, "/v1/pipes/"+address, ""))
		p.equal("HEAD", fmt.Sprint(head.status, head.header.Get("ETag"), head.header.Get("Content-Length"), head.body), fmt.Sprint(200, tag, fmt.Sprint(len(plain.body)), ""))
		p.write("data/size.csv", "n\n1\n\n")
		p.equal("the same rows of another file", p.get(address, "If-None-Match", `"other", `+tag).status, 304)
		p.write("data/size.csv", "n\n0\n")
		p.equal("other rows", p.get(address, "If-None-Match", tag).status, 200)
	}
}

func TestIdenticalRequestsShareAQuery(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"pipes/p.yaml": publishedAs("p", "", "SELECT count(DISTINCT i % 1000) AS n FROM range(3000000) t(i)")})
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			if got := p.get("p.csv"); got.body != "n\n1000\n" {
				t.Error(got.body)
			}
		})
	}
	callers.Wait()
	p.equal("misses and hits", fmt.Sprint(p.figure("cache_misses_total"), p.figure("cache_hits_total")), "1 19")
}

func TestLoadIsBounded(t *testing.T) {
	slots := runtime.GOMAXPROCS(0) + 1
	p := newPublisher(t, map[string]string{"pipes/quick.yaml": publishedAs("quick", "", "SELECT 1 AS n"),
		"pipes/large.yaml":   publishedAs("large", "", "SELECT repeat('x', 1000) AS text FROM range(20000)"),
		"pipes/endless.yaml": publishedAs("endless", "{name: n, type: int}", "SELECT count(*) AS n FROM range(1000000000000000) t(i) WHERE hash(i) = {{ n }}")})
	ctx, leave := context.WithCancel(t.Context())
	// These clients read nothing of an answer that no socket can hold.
	for range min(slots, 8) {
		response, err := http.DefaultTransport.RoundTrip(p.asking(ctx, http.MethodGet, "/v1/pipes/large.csv", "", "Accept-Encoding", "identity"))
		p.must(err)
		defer func() { _ = response.Body.Close() }()
	}
	p.equal("queries in flight for slow clients", p.figure("queries_in_flight"), 0)

	replies := make(chan reply, 65*slots+1)
	for n := range cap(replies) {
		go func() {
			replies <- exchange(p.asking(ctx, http.MethodGet, fmt.Sprint("/v1/pipes/endless.csv?n=", n), ""))
		}()
	}
	refused := <-replies
	p.equal("past the queue", fmt.Sprint(refused.status, " ", refused.header.Get("Retry-After")), "429 1")
	p.equal("in flight and queued", fmt.Sprint(p.figure("queries_in_flight"), p.figure("queries_queued")), fmt.Sprint(slots, 64*slots))
	leave()
	for got := (reply{}); got.status != 200; { // a slot is free only once a query has been cancelled
		got = p.get("quick.csv")
	}

	p.write("penstock.yaml", "name: test\nsettings: {endpoint_timeout: 1s}\n")
	p.refuses("endless.csv?n=1", 504, "endpoint_timeout")
}
