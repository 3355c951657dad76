package sample

import "strings"

// search is the condition that some cell holds the text, which is the value of the parameter.
func (t Table) search(_, parameter string) string {
	var tests []string
	for i := range t.Columns {
		tests = append(tests, "contains(lower("+cell(i)+"::VARCHAR), lower("+parameter+"))")
	}
	return strings.Join(tests, " OR ")
}
