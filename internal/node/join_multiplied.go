package node

import (
	"penstock/internal/diag"
	"penstock/internal/quote"
)

// multiplied finds the input's rows that match several rows. That means computing the input a second
// time, so it is done only if some key repeats in the other table.
func multiplied(n *Node) Notice {
	overKeys := func(reads, sees []Port, sql func(*Builder, keys) diag.Text) Select {
		return Select{Reads: reads, Sees: sees, SQL: func(b *Builder) diag.Text {
			return sql(b, keysOf(n.Get("match"), b.input().called("l"), b.table(With).called("r")))
		}}
	}
	notice := Notice{Test: Test{Name: "multiplied", Place: n.Key, Message: !n.Is("multiply", "error")}}
	for _, screen := range []func(*Builder, keys) diag.Text{keyOutOfOrder, repeatedKeyQuickly} {
		notice.Screens = append(notice.Screens, overKeys([]Port{With}, []Port{Input}, screen))
	}
	notice.Select = overKeys(nil, nil, func(b *Builder, matched keys) diag.Text {
		_, read := matched.renamed("r", names{})
		from := b.input().called("l").from()
		if !notice.Message {
			return b.sql("SELECT l.* FROM %s SEMI JOIN (%s) AS r ON %s", from, repeatedKeys(b, matched), matched.equal(read))
		}
		return b.sql("SELECT 'warning' AS level, format('the join turns {:,} of its input''s rows into {:,}, since {} has several rows for a key, such as {}; "+
			"use a lookup or a dedupe, or set `multiply: allow`', count(*), sum(r.matches)::BIGINT, %s, min(%s)) AS message\nFROM %s JOIN (%s) AS r ON %s\nHAVING count(*) > 0",
			quote.Text(b.table(With).Alias), matched.shown(), from, repeatedKeys(b, matched), matched.equal(read))
	})
	return notice
}

// withKeys is the other table's rows that can match.
func withKeys(b *Builder, matched keys) diag.Text {
	present := each(matched.right(), func(key diag.Text) diag.Text { return sql(key, "%s IS NOT NULL", key) })
	return b.sql("%s WHERE %s", b.table(With).called("r").from(), diag.Join(present, " AND "))
}

func repeatedKeys(b *Builder, matched keys) diag.Text {
	selected, _ := matched.renamed("r", names{})
	return b.sql("SELECT %s, count(*) AS matches FROM %s GROUP BY %s HAVING count(*) > 1", selected, withKeys(b, matched), matched.right())
}

// keyOutOfOrder costs no more than the scan. Many tables are sorted by their key, and keys that rise do not repeat.
func keyOutOfOrder(b *Builder, matched keys) diag.Text {
	key := matched[0].rightSQL
	return b.sql("SELECT 1 FROM %s QUALIFY %s <= lag(%s) OVER ()", withKeys(b, matched), key, key)
}

// repeatedKeyQuickly uses one bit for each id. Ids lie close together, so that makes far fewer groups.
func repeatedKeyQuickly(b *Builder, matched keys) diag.Text {
	k := matched[0]
	if len(matched) > 1 || k.rightSQL.Value != k.right.sql.Value || (k.right.Type != "BIGINT" && k.right.Type != "INTEGER") {
		return repeatedKeys(b, matched)
	}
	return b.sql("SELECT 1 FROM %s GROUP BY %s >> 5 HAVING count(*) > bit_count(bit_or(1::BIGINT << (%s & 31)))", withKeys(b, matched), k.rightSQL, k.rightSQL)
}
