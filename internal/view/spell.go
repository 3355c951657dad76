package view

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"penstock/internal/jinja"
	"penstock/internal/quote"
)

// keywords are DuckDB's, but for those that it does not reserve. A test compares them with the engine's.
var keywords = strings.Fields(`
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

var bareName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// awkward text would be expanded by Jinja, or could not be seen in the file.
func awkward(text string) bool {
	return jinja.Has(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// identifier spells a name as SQL that Jinja has still to expand.
func identifier(name string) string {
	switch {
	case bareName.MatchString(name) && !slices.Contains(keywords, strings.ToLower(name)):
		return name
	case awkward(name):
		return "{{ " + jinja.TextLiteral(name) + " | identifier }}"
	}
	return quote.Name(name)
}

// literal spells text in the same way. Neither SQL nor a bound value can hold a NUL.
func literal(text string) string {
	if before, after, found := strings.Cut(text, "\x00"); found {
		return literal(before) + " || chr(0) || " + literal(after)
	} else if awkward(text) {
		return "{{ " + jinja.TextLiteral(text) + " }}"
	}
	return quote.Text(text)
}

// setting spells a name that stands by itself in a node's settings.
func setting(name string) string {
	if jinja.Has(name) {
		return "{{ " + jinja.TextLiteral(name) + " }}"
	}
	return name
}
