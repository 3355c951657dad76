// Package infer classifies the text of fields and settles the types of columns.
//
// A reader adds every value of a column to an Evidence, in as many parts as it likes, merges the
// parts and calls Settle, or SettleAll for several files. The type that comes out holds every value
// that went in, digit for digit.
package infer

import (
	"bytes"
	"fmt"
	"slices"

	"penstock/internal/tabular"
)

// padding is ignored around any value but text.
const padding = " \t\u00a0"

// usualNulls stand for a missing value, in any letter case, in a column that is otherwise not text.
var usualNulls = []string{
	"NA", "N/A", "N.A.", "#N/A", "<NA>", "NULL", "(null)", "None", "nil", "NaN", "NaT", `\N`,
	"-", "--", "–", "—", ".", "?",
}

// Rules are the options that bear on single values.
type Rules struct {
	decimal    mark
	dateFormat string
	nulls      []string
}

// NewRules checks the options. A fault is a *tabular.Error.
func NewRules(options tabular.Options) (*Rules, error) {
	rules := &Rules{decimal: unknownMark, dateFormat: options.DateFormat, nulls: options.Nulls}
	switch options.Decimal {
	case "":
	case ".":
		rules.decimal = point
	case ",":
		rules.decimal = comma
	default:
		return nil, &tabular.Error{
			Message: fmt.Sprintf("%q is not a decimal mark", options.Decimal),
			Hint:    "set `decimal` to \".\" or \",\"",
		}
	}
	return rules, checkFormat(options.DateFormat)
}

// Evidence starts the evidence for a column. Its declared type is empty unless the user gave one.
func (r *Rules) Evidence(declaredType string) *Evidence {
	e := &Evidence{rules: r, declared: declare(declaredType)}
	e.shortcuts = (r.dateFormat == "" || e.declared.kind == Number) && !slices.ContainsFunc(r.nulls, startsLikeNumber)
	return e
}

func (r *Rules) isNull(text []byte) bool {
	if len(r.nulls) > 0 {
		return slices.Contains(r.nulls, string(text))
	}
	return !isDigit(text[len(text)-1]) && isOneOf(text, usualNulls)
}

func startsLikeNumber(text string) bool {
	return text != "" && (isDigit(text[0]) || text[0] == '-' && len(text) > 1)
}

func isOneOf(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) == len(text) && bytes.EqualFold(text, []byte(word))
	})
}

func isDigit(c byte) bool {
	return c-'0' < 10
}

func isVisible(c byte) bool {
	return ' ' < c && c <= '~'
}

// Trim removes the padding around a value.
func Trim(text []byte) []byte {
	if len(text) > 0 && isVisible(text[0]) && isVisible(text[len(text)-1]) {
		return text
	}
	return bytes.Trim(text, padding)
}
