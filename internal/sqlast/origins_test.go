package sqlast

import (
	"cmp"
	"strings"
	"testing"
)

// Each case is SQL over the tables of the bench, then each column's origins, with - for none.
const originCases = `
FROM a => a.x a.k a.y
SELECT Y, A.K AS "the key", (x), lower(x), x || '' AS same, x::VARCHAR AS cast FROM "A" => a.y a.k a.x - - -
SELECT t.y, #2 FROM a t => a.y a.k
SELECT p, k FROM a t(p) => a.x a.k
SELECT y, y_1 FROM a t(y) => a.x a.y
SELECT DISTINCT ON (k) x FROM a WHERE y > '' ORDER BY k LIMIT 1 => a.x
SELECT k, min(x), any_value(y), count(*) FROM a GROUP BY ALL => a.k - - -
SELECT k, x FROM a GROUP BY ROLLUP (k, x) => a.k a.x
SELECT x, lag(x) OVER (), (SELECT max(z) FROM b) FROM a => a.x - -
SELECT "É", "é" FROM (SELECT x AS "é", y AS "É" FROM a) => a.y a.x

SELECT x AS p, p AS q, lower(x) AS r, r AS s FROM a => a.x a.x - -
SELECT x AS y, y AS q FROM a => a.x a.y
SELECT x AS a, a AS whole FROM a => a.x -
SELECT x AS range, range AS q FROM a, range(1) => a.x -
SELECT s.x, n.s.x AS deep, s, n.i FROM n => - - n.s n.i
SELECT s.x FROM n, a => -
SELECT s.x FROM n, a s => a.x
SELECT x FROM (SELECT s.x, a.x FROM n, a) => -

SELECT * EXCLUDE (K) REPLACE (lower(x) AS x) RENAME (y AS q) FROM a => - a.y
SELECT * REPLACE (y AS x, x AS y) FROM a => a.y a.k a.x
SELECT b.* EXCLUDE (y), a.x FROM a, b => b.z b.k a.x
SELECT * EXCLUDE (a.k, y) RENAME (b.k AS j) FROM a, b => a.x b.z b.k
SELECT * REPLACE (x AS y) FROM a, b => a.x a.k - - -
SELECT i, s.*, l FROM n => n.i - - n.l
SELECT * EXCLUDE ("lower(x)") FROM (SELECT k, lower(x), y FROM a) => a.k a.y
SELECT "lower(x)" FROM (SELECT lower(x), y AS "lower(x)" FROM a) => -
SELECT COLUMNS('^[xy]'), COLUMNS(['K']) FROM a => a.x a.y a.k
SELECT p FROM (SELECT COLUMNS('Q|y') FROM (SELECT x AS q, Q, y FROM a)) t(p) => -
SELECT p FROM (SELECT COLUMNS('K|y') FROM (SELECT K, y FROM a FULL JOIN c USING (k))) t(p) => -
SELECT p FROM (SELECT COLUMNS('K|z') FROM a RIGHT JOIN (SELECT k AS "K", z FROM b) USING (k)) t(p) => -
SELECT COLUMNS(* EXCLUDE (k)) FROM a => a.x a.y
SELECT k AS p, lower(COLUMNS(*)), k AS q FROM a => a.k - - - a.k
SELECT COLUMNS(lambda c: c = 'x'), y FROM a => - a.y
SELECT * LIKE 'x', y FROM a => - a.y

FROM a JOIN b ON a.k = b.k => a.x a.k a.y b.z b.k b.y
FROM a JOIN b USING (K) => a.x a.k+b.k a.y b.z b.y
SELECT k, a.k, b.k FROM a LEFT JOIN b USING (k) => a.k+b.k a.k b.k
SELECT k FROM a RIGHT JOIN b USING (k) => b.k+a.k
SELECT k, w FROM a FULL JOIN b USING (k) FULL JOIN c USING (k) => a.k+b.k+c.k c.w
SELECT k FROM c, a JOIN b USING (k) => a.k+b.k
FROM a NATURAL FULL JOIN b => a.x a.k+b.k a.y+b.y b.z
SELECT k FROM a NATURAL JOIN (UNPIVOT b ON 'z'), c => -
FROM a SEMI JOIN b USING (k) => a.x a.k a.y
SELECT #2 FROM a SEMI JOIN a USING (k), b => -
SELECT k FROM a, b ANTI JOIN c USING (k) => b.k
FROM a ANTI JOIN b ON a.k = b.k, c => a.x a.k a.y c.w c.k
FROM a POSITIONAL JOIN c => a.x a.k a.y c.w c.k
FROM a ASOF JOIN c USING (k) => a.x a.k a.y c.w
SELECT k FROM a LEFT JOIN (SELECT upper(k) AS k FROM b) USING (k) => a.k
SELECT k FROM a RIGHT JOIN (SELECT upper(k) AS k FROM b) USING (k) => -
SELECT k FROM a FULL JOIN (SELECT upper(k) AS k FROM b) USING (k) => -
SELECT i FROM n LEFT JOIN (SELECT big AS i FROM m) USING (i) => n.i
SELECT * EXCLUDE (a.k) FROM a FULL JOIN c USING (k) => - - - -
SELECT p, w FROM (a JOIN c USING (k)) j(p) => a.x c.w
FROM a, LATERAL (SELECT z FROM b WHERE b.k = a.k) => a.x a.k a.y b.z
SELECT coalesce(a.k, b.k), coalesce(a.y, b.y), coalesce(x, z) FROM a FULL JOIN b ON b.k = a.k AND x < z => a.k+b.k - -

FROM a, range(2), c => a.x a.k a.y - c.w c.k
FROM range(1), a, range(2) r => - - - - -
SELECT x, item FROM a, unnest([1]) u(item) => a.x -
FROM (FROM (VALUES (1, 2)) v(p), c) => - - c.w c.k
SELECT i, unnest(l), s, unnest(range(2)), l FROM n => n.i - n.s - n.l
SELECT i, unnest(s), l FROM n => n.i - - n.l
SELECT x FROM (SELECT unnest(s), a.x FROM n, a) => -
SUMMARIZE c => - - - - - - - - - - - -

WITH t(p, q) AS (SELECT y, x, k FROM a), u AS (FROM T) SELECT k, q, r FROM u v(r) => a.k a.x a.y
WITH a AS (SELECT z AS x, lower(k) AS k FROM b) FROM a => b.z -
WITH a AS (SELECT y AS x FROM a) FROM a => a.y
FROM (WITH a AS (FROM c) FROM a), a => c.w c.k a.x a.k a.y
WITH t AS (FROM c), c AS (FROM a) FROM t => c.w c.k
WITH RECURSIVE r AS (SELECT x FROM a UNION SELECT upper(x) FROM r) FROM r, c => - c.w c.k

SELECT x, k, y FROM a UNION SELECT z, lower(k), NULL FROM b UNION ALL SELECT w, k, NULL::VARCHAR FROM c => a.x+b.z+c.w - a.y
SELECT NULL AS p UNION ALL SELECT x FROM a UNION ALL SELECT x FROM a => a.x
SELECT x FROM a UNION ALL VALUES ('other') => -
FROM a UNION ALL BY NAME FROM b UNION BY NAME SELECT 'other' AS Y => a.x a.k+b.k - b.z
SELECT i FROM n UNION ALL SELECT big FROM m => -
SELECT i FROM n UNION ALL SELECT NULL::DOUBLE => -
SELECT x FROM a EXCEPT SELECT lower(z) FROM b => a.x
SELECT k FROM a INTERSECT SELECT k FROM b => a.k

PIVOT a ON k IN ('p', 'q') USING min(x) => a.y - -
PIVOT a ON k IN ('p') USING count(*) GROUP BY y, x => a.y a.x -
SELECT q FROM a PIVOT (min(x) FOR k IN ('p')) wide(q) => a.y
UNPIVOT a ON x, y => a.k - -
UNPIVOT a ON COLUMNS(* EXCLUDE (y)) INTO NAME x VALUE k => a.y - -
FROM a UNPIVOT (v FOR name IN (k)) => a.x a.y - -

SELECT CASE WHEN bad THEN error('') ELSE low END, low, bad FROM (SELECT min(x) low, min(x) IS DISTINCT FROM max(x) bad FROM a GROUP BY k) => a.x - -
SELECT CASE WHEN bad THEN error('') ELSE low END FROM (SELECT min(x) low, min(k) IS DISTINCT FROM max(k) bad FROM a GROUP BY k) => -
`

func TestOrigins(t *testing.T) {
	b := newBench(t)
	for line := range strings.Lines(originCases) {
		sql, want, ok := strings.Cut(strings.TrimSpace(line), " => ")
		if !ok {
			continue
		}
		origins, err := b.check(t, sql)
		if err != nil {
			t.Errorf("%s: %v", sql, err)
			continue
		}
		columns := make([]string, len(origins))
		for i, found := range origins {
			var names []string
			for _, origin := range found {
				names = append(names, b.nameOf(origin))
			}
			columns[i] = cmp.Or(strings.Join(names, "+"), "-")
		}
		if got := strings.Join(columns, " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}
