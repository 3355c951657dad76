package sqltext

import (
	"slices"
	"strings"
)

// Keywords are DuckDB's, but for those that it does not reserve, in order. A test compares them with the engine's.
var Keywords = strings.Fields(`
	all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean both by case
	cast char character check coalesce collate collation column columns concurrently constraint create cross dec decimal default
	deferrable desc describe distinct do else end except exists extract false fetch float for foreign freeze from full generated
	glob group grouping grouping_id having ilike in initially inner inout int integer intersect interval into is isnull join lambda
	lateral leading left like limit map national natural nchar none not notnull null nullif numeric offset on only or order out
	outer overlaps overlay pivot pivot_longer pivot_wider placing position positional precision primary qualify real references
	returning right row select semi setof show similar smallint some struct substring summarize symmetric table tablesample then
	time timestamp to trailing treat trim true try_cast tuple union unique unpack unpivot using values varchar variadic verbose when
	where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize
	xmltable`)

// IsKeyword reports whether SQL takes a word for a name only in quotes.
func IsKeyword(word string) bool {
	_, found := slices.BinarySearch(Keywords, strings.ToLower(word))
	return found
}
