package diag

import "testing"

func TestMaskingHidesCredentialsAndKeepsColumns(t *testing.T) {
	for text, want := range map[string]string{
		"url: https://me:p@é@host/a@b.csv":       "url: https://******@host/a@b.csv",
		"url: '{{ var.at }}/t?key=abc&sig=x==1'": "url: '{{ var.at }}/t?key=***&sig=****'",
		"url: http://host/t?q={{ var.q }}":       "url: http://host/t?q={{ var.q }}",
		"file: in/t?.csv":                        "file: in/t?.csv",
	} {
		if got := Masked(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
