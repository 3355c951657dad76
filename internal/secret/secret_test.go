package secret

import (
	"testing"

	"penstock/internal/diag"
	"penstock/internal/project"
	"penstock/internal/value"
)

func setOf(name, text string, list bool) Set {
	variable := project.Declaration{Name: diag.Text{Value: name}, Spec: value.Spec{Type: value.String, List: list}}
	var p project.Project
	p.Variables = append(p.Variables, variable)
	return Among(&p, map[string]string{"var." + name: text})
}

func TestTheShorterASecretTheFewerPlacesHideIt(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"1", `1 row of 11, could not convert '1' or "1"`, `1 row of 11, could not convert '(hidden)' or "(hidden)"`},
		{"1234", "pin 1234, 12345 rows", "pin (hidden), 12345 rows"},
		{"hunter2", "xHUNTER2x", "x(hidden)x"},
		{`it's "a"/b`, `'it''s "a"/b' "it's \"a\"/b" ?k=it%27s+%22a%22%2Fb`, `'(hidden)' "(hidden)" ?k=(hidden)`},
		{"stray\xffbyte", "a stray\xffbyte", "a (hidden)"},
		{"NULL", "is NULL", "is NULL"},
		{"", "''", "''"},
	} {
		if got := setOf("token", c.secret, false).Text(c.text); got != c.want {
			t.Errorf("with the secret %q: %s, want %s", c.secret, got, c.want)
		}
	}
}

func TestThePartsOfASecretAreHiddenToo(t *testing.T) {
	for _, s := range []Set{setOf("token", "[hunter2, hunter234]", true), setOf("address", "https://ann:hunter234@example.invalid/a", false)} {
		if got := s.Text("bad hunter234"); got != "bad (hidden)" {
			t.Errorf("%v: %s", s.values, got)
		}
	}
	if s := setOf("region", "hunter234", false); !s.Empty() {
		t.Errorf("%v is no secret", s.values)
	}
}

func TestACommandHidesASecretOfAnyLength(t *testing.T) {
	for line, want := range map[string]string{
		"penstock run --var token=1 --var n=1":      "penstock run --var token=(hidden) --var n=1",
		"penstock run --var=TOKEN=1 p":              "penstock run --var=TOKEN=(hidden) p",
		`penstock run --var 'token=a '\'' b' 'p q'`: "penstock run --var token=(hidden) 'p q'",
	} {
		if got := setOf("token", "1", false).Command(line); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
