package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 12, "how many random projects to try")

type randomNode struct {
	shape
	tested, export bool
}

// randomProject is two pipes, the second of which can read the first.
type randomProject struct {
	project
	random *rand.Rand
	nodes  []randomNode
	split  int // the first node of the second pipe
	floor  int
}

func (r *randomProject) target(i int) string {
	if i < r.split {
		return fmt.Sprintf("first.n%d", i)
	}
	return fmt.Sprintf("second.n%d", i)
}

func (r *randomProject) draw(i int) randomNode {
	input := func() string {
		from := 0
		if i >= r.split {
			from = r.split - 1 // which the first pipe shares under its node's name
		}
		if i == 0 || r.random.IntN(6) == 0 {
			return []string{"small", "large"}[r.random.IntN(2)]
		}
		return fmt.Sprintf("n%d", max(from, i-1-r.random.IntN(3)))
	}
	drawn := shapes[r.random.IntN(len(shapes))].filled(input(), input(), r.random.IntN(7), fmt.Sprint("n", i))
	return randomNode{shape: drawn, tested: r.random.IntN(4) == 0, export: r.random.IntN(3) == 0}
}

func (r *randomProject) definitions() map[string]string {
	pipes := map[string]string{"first": fmt.Sprintf("share: n%d\noutput: n%[1]d\nnodes:\n", r.split-1), "second": "nodes:\n"}
	for i, node := range r.nodes {
		pipe, _, _ := strings.Cut(r.target(i), ".")
		pipes[pipe] += node.yaml(fmt.Sprint("n", i))
		if node.tested {
			pipes[pipe] += "      tests: [{fail_when: k % 2 = 0, severity: warning}, {unique: k, severity: warning}]\n"
		}
		if node.export {
			pipes[pipe] += fmt.Sprintf("  - file%d:\n      export: {file: out/n%[1]d.csv}\n", i)
		}
	}
	return map[string]string{"pipes/first.yaml": pipes["first"], "pipes/second.yaml": pipes["second"],
		"penstock.yaml": fmt.Sprintf("name: random\nvariables: {floor: {type: int, default: %d}}\n", r.floor)}
}

func (r *randomProject) save() {
	for name, content := range r.definitions() {
		r.write(name, content)
	}
}

func (r *randomProject) writeSmall() {
	rows := "k,g,v,x\n"
	for range 30 {
		rows += fmt.Sprintf("%d,%s,%d,%t\n", r.random.IntN(40), []string{"a", "A", "b", ""}[r.random.IntN(4)], r.random.IntN(100), r.random.IntN(2) == 0)
	}
	r.write("data/small.csv", rows)
}

func (r *randomProject) edit() {
	switch i := r.random.IntN(len(r.nodes)); r.random.IntN(6) {
	case 0:
		r.writeSmall()
	case 1:
		r.floor = r.random.IntN(30)
	case 2:
		r.nodes[i].tested, r.nodes[i].export = true, true
	case 3:
		// At one stroke, since an editor may be adding to it.
		if err := os.Rename(r.path(".penstock/cache/results"), r.TempDir()+"/gone"); !os.IsNotExist(err) {
			r.must(err)
		}
	default:
		r.nodes[i] = r.draw(i)
	}
}

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.Lines(text)), "")
}

// compare makes a table for each node in turn on a bare engine, and holds Penstock to those.
func (r *randomProject) compare() {
	db := r.duckdb(fmt.Sprintf("CREATE TABLE small AS FROM '%s'; CREATE TABLE large AS FROM '%s'", r.path("data/small.csv"), r.path("data/large.parquet")))
	want := make([]string, len(r.nodes))
	for i, node := range r.nodes {
		r.exec(db, fmt.Sprintf("CREATE TABLE n%d AS %s\n", i, strings.ReplaceAll(node.sql, "{{ var.floor }}", fmt.Sprint(r.floor))),
			fmt.Sprintf("COPY n%d TO '%s'", i, r.path("want.csv")))
		want[i] = sortedLines(r.read("want.csv"))
	}
	look := func(when string) {
		for _, i := range r.random.Perm(len(r.nodes))[:3] {
			r.equal(when+": rows of "+r.target(i), sortedLines(r.rows(r.target(i))), want[i])
			r.equal(when+": types of "+r.target(i), r.types(r.target(i)),
				r.scalar(db, fmt.Sprintf("SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE n%d)", i)))
		}
	}
	look("before the run")
	ran := r.run()
	look("after the run")
	for i, node := range r.nodes {
		result := ran[r.target(i)]
		if result.Rows != nil {
			r.equal("count of "+r.target(i), fmt.Sprint(*result.Rows), r.scalar(db, fmt.Sprintf("SELECT count(*) FROM n%d", i)))
		}
		if node.export {
			r.equal("export of "+r.target(i), sortedLines(r.read(fmt.Sprintf("out/n%d.csv", i))), want[i])
		}
		if node.tested {
			r.equal("tests of "+r.target(i), fmt.Sprint(result.Tests[0].Failures, result.Tests[1].Failures), r.scalar(db, fmt.Sprintf(
				"SELECT (SELECT count(*) FROM n%d WHERE k %% 2 = 0) || ' ' || count(*) FROM (SELECT k FROM n%[1]d WHERE k NOT NULL GROUP BY k HAVING count(*) > 1)", i)))
		}
	}
	// Falling back to node by node would hide a fused statement that is simply broken.
	for _, entry := range r.report("history", "last").Log {
		if strings.Contains(entry.Message, "node by node") {
			r.Fatal(entry.Message)
		}
	}
	for name, node := range r.run() {
		r.equal(name+" reused by a second run", node.Reused, true)
	}
}

// largeParquet is large only by a column that nothing reads, so that the planner treats it as costly.
func largeParquet(t *testing.T) string {
	base := newProject(t, nil)
	base.duckdb(fmt.Sprintf(`COPY (SELECT i AS k, ['a', 'B', NULL][i %% 3 + 1] AS g, (i * 37 %% 101)::INTEGER AS v, DATE '2025-01-01' + i::INTEGER AS x,
		(SELECT string_agg(md5((i * 10000 + j)::VARCHAR), '') FROM range(3000) u(j)) AS padding FROM range(50) t(i)) TO '%s' (COMPRESSION uncompressed)`, base.path("large.parquet")))
	return base.read("large.parquet")
}

func newRandomProject(t *testing.T, random *rand.Rand, large string, size int) *randomProject {
	r := &randomProject{project: newProject(t, nil), random: random, floor: 10, split: 1 + random.IntN(size-1)}
	r.writeSmall()
	r.write("templates/tally.yaml", tallyTemplate)
	r.write("data/large.parquet", large)
	for i := range size {
		r.nodes = append(r.nodes, r.draw(i))
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.definitions())
		}
	})
	return r
}

func TestFusedCachedAndNodeByNodeAgree(t *testing.T) {
	large := largeParquet(t)
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			size := 4 + random.IntN(8)
			if seed%6 == 5 {
				size = 45 // more than one statement holds
			}
			r := newRandomProject(t, random, large, size)
			for range 3 {
				r.save()
				r.compare()
				r.edit()
				r.edit()
			}
		})
	}
}
