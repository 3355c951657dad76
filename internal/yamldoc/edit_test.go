package yamldoc

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var awkwardWords = []string{"a", "é日", "it's", `"q"`, `\`, `\n`, "#", "x:", ": y", ",", "[", "}", "{{ v }}", "-", "|", "&a", "*", "007", "null", "%", "'"}

func randomWords(random *rand.Rand) []string {
	words := make([]string, 1+random.IntN(4))
	for i := range words {
		words[i] = awkwardWords[random.IntN(len(awkwardWords))]
	}
	return words
}

// randomScalar writes words in any style, under a key that is indented by two spaces.
func randomScalar(random *rand.Rand) string {
	text := strings.Join(randomWords(random), " ")
	switch random.IntN(7) {
	case 0:
		return "'" + strings.ReplaceAll(text, "'", "''") + "\n    end'"
	case 1:
		return strconv.QuoteToASCII(text + "\tend")
	case 2:
		return "| # header\n    " + text + "\n\n      end"
	case 3:
		return ">-\n    " + text + "\n    end"
	case 4:
		return "plain é\n    on two lines"
	case 5:
		return Spell(text)
	}
	return "plain text # note"
}

func textAt(t *testing.T, content string, keys ...string) string {
	t.Helper()
	v, problem := Parse("f.yaml", []byte(content))
	if problem != nil {
		t.Fatalf("%v in\n%s", problem, content)
	}
	r := &Reader{}
	for _, key := range keys {
		for _, entry := range r.Entries(v) {
			if entry.Key.Value == key {
				v = entry
			}
		}
	}
	return r.Text(v).Value
}

func TestASpliceChangesOneScalarAndNoOtherByte(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		head := fmt.Sprintf("# top\nmap:\n  before: %s\n  target: ", randomScalar(random))
		scalar, tail := randomScalar(random), fmt.Sprintf("\n  # kept\n  after: %s\nlast: [1, {a: b}]\n", randomScalar(random))
		if random.IntN(3) == 0 {
			head, scalar, tail = "map: {before: 'é', target: ", []string{"some words", Spell(strings.Join(randomWords(random), " "))}[random.IntN(2)], ", after: x} # kept\n"
		}
		if random.IntN(3) == 0 {
			head, scalar, tail = "\ufeff---\r\n"+strings.ReplaceAll(head, "\n", "\r\n"), strings.ReplaceAll(scalar, "\n", "\r\n"), strings.ReplaceAll(tail, "\n", "\r\n")
		}
		content := head + scalar + tail
		old := textAt(t, content, "map", "target")
		words := strings.Fields(old)
		word := words[random.IntN(len(words))]
		start := strings.Index(old, word)
		change := Change{start, start + len(word), strings.Join(randomWords(random), []string{" ", "", "\n"}[random.IntN(3)])}
		f := Edit("f.yaml", []byte(content))
		f.Splice(Path{"map", "target"}, change)
		edited, problem := f.Bytes()
		if problem != nil || !strings.HasPrefix(string(edited), head) || !strings.HasSuffix(string(edited), tail) ||
			textAt(t, string(edited), "map", "target") != old[:start]+change.Text+old[change.End:] {
			t.Fatalf("seed %d: %+v gave %v and\n%s\nfrom\n%s", seed, change, problem, edited, content)
		}
	}
}

func TestEdits(t *testing.T) {
	word := func(text string, start int) func(*File) {
		return func(f *File) { f.Splice(Path{"a"}, Change{start, start + 1, text}) }
	}
	for _, c := range []struct {
		before, after string
		edit          func(*File)
	}{
		{"a: | # why\n  x\n    y z\n", "a: | # why\n  x\n    it's z\n", word("it's", 4)},
		{"a: 'x '' y'", "a: 'x '' it''s'", word("it's", 4)},
		{`a: "\u00e9\"\ty"`, `a: "\u00e9\"\t\"q\""`, word(`"q"`, 4)},
		{"a: x y # why", "a: \"x b: c\" # why", word("b: c", 2)},
		{"a:\nb: 1", "a: x\nb: 1", func(f *File) { f.Replace(Path{"a"}, "x") }},
		{"a: 1 # why", "b: 1 # why", func(f *File) { f.Replace(Path{"a", OwnKey{}}, "b") }},
		{"a: {b: 1}", "a: {k: v, b: 1}", func(f *File) { f.AddKey(Path{"a"}, 0, "k", "v") }},
		{"a: {b: 1}", "a: {b: 1, k: v}", func(f *File) { f.AddKey(Path{"a"}, 1, "k", "v") }},
		{"- b: 1", "- k: v\n  b: 1", func(f *File) { f.AddKey(Path{0}, 0, "k", "v") }},
		{"a: 1\r\n# on b\r\nb: 2", "a: 1\r\nk: v\r\n# on b\r\nb: 2", func(f *File) { f.AddKey(nil, 1, "k", "v") }},
		{"a: |\n  # text", "a: |\n  # text\nk: v", func(f *File) { f.AddKey(nil, 1, "k", "v") }},
		{"- {a: {b: [1, 2], c: x}} # why", "- a:\n    b: [1, 2]\n    c: x # why", func(f *File) { f.Unfold(Path{0, "a"}) }},
		{"a: [x, y]", "a: [1, 2, y]", func(f *File) { f.ReplaceItem(Path{"a", 0}, "1", "2") }},
		{"a: [x, y]", "a: [x]", func(f *File) { f.ReplaceItem(Path{"a", 1}) }},
		{"a:\n  - x # why\n", "a:\n  - 1\n  - 2 # why\n", func(f *File) { f.ReplaceItem(Path{"a", 0}, "1", "2") }},
		{"a:\n- x\n", "a:\n  []\n", func(f *File) { f.ReplaceItem(Path{"a", 0}) }},
		{"a:\n  # on b\n  b: |\n    x\n  c: 1\nd:\n    e: 1\n", "a:\n  c: 1\nd:\n    e: 1\n    # on b\n    b: |\n      x\n",
			func(f *File) { f.Insert(Path{"d"}, 1, f.Cut(Path{"a", "b"})) }},
	} {
		f := Edit("f.yaml", []byte(c.before))
		c.edit(f)
		if got, problem := f.Bytes(); problem != nil || string(got) != c.after {
			t.Errorf("%q became %q, %v; want %q", c.before, got, problem, c.after)
		}
	}
}

func TestWhatAnAnchorSharesIsNotEdited(t *testing.T) {
	for _, at := range []Path{{"a", "b"}, {"c", "b"}} {
		f := Edit("f.yaml", []byte("a: &shared {b: x}\nc: *shared\n"))
		f.Replace(at, "y")
		if _, problem := f.Bytes(); problem == nil || !strings.Contains(problem.Message, "anchor") {
			t.Errorf("editing %v gave %v", at, problem)
		}
	}
}

func FuzzAFileThatParsesCanBeSplicedOrSaysWhyNot(f *testing.F) {
	for _, seed := range []string{"a: b c # d\ne: [1, {f: 'g'}]", "a: |\n  b\nc:\n- &x \"d\\n\"\n- *x", "%YAML 1.2\n---\n? a\n: !!str b"} {
		f.Add(seed, "new")
	}
	f.Fuzz(func(t *testing.T, content, text string) {
		file := Edit("f.yaml", []byte(content))
		if _, problem := file.Bytes(); problem != nil || !file.Has(Path{"a"}) {
			return
		}
		file.Splice(Path{"a"}, Change{End: len(textAt(t, content, "a")), Text: text})
		if edited, problem := file.Bytes(); problem == nil && textAt(t, string(edited), "a") != text {
			t.Fatalf("%q became %q", content, edited)
		}
	})
}
