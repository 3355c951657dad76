package sqltext

import (
	"strings"
	"testing"
)

func TestCodeSkipsCommentsAndKeepsQuotedTextWhole(t *testing.T) {
	for sql, want := range map[string]string{
		`a.b, 'it''s -- no' -- yes`:         `a|.|b|,|'it''s -- no'`,
		`"a ""b"";" /* x /* y */ z */ c`:    `"a ""b"";"|c`,
		`E'\'' $$ ' $$ $t$ $$ $t$ $v_1 a$b`: `E'\''|$$ ' $$|$t$ $$ $t$|$v_1|a$b`,
		"größe\u00a0FROM\r\n-- x\rt":        "größe|FROM|t",
	} {
		var texts []string
		for _, token := range Code(sql) {
			texts = append(texts, token.Text)
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%q gives %q, want %q", sql, got, want)
		}
	}
}

func TestBalanced(t *testing.T) {
	for sql, want := range map[string]bool{"f(a) OR (b)": true, "a) OR (b": false, "(a": false, "')' -- )": true} {
		if Balanced(sql) != want {
			t.Errorf("Balanced(%q) is not %t", sql, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`SELECT 'a''b', "c", $x$ y $x$, e'\'' /* /* */ */ -- z`)
	f.Fuzz(func(t *testing.T, sql string) {
		end := 0
		for _, token := range Scan(sql) {
			between := strings.ReplaceAll(sql[end:token.Start], "\u00a0", "")
			if token.Text == "" || token.Text != sql[token.Start:token.End] || strings.ContainsFunc(between, func(r rune) bool { return r > ' ' }) {
				t.Fatalf("token %+v does not follow byte %d", token, end)
			}
			if len(token.Name()) > len(token.Text) || (token.Open && token.End != len(sql)) {
				t.Fatalf("token %+v has the wrong extent", token)
			}
			end = token.End
		}
	})
}
