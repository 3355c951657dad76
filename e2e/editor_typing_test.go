package e2e

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"penstock/internal/preview"
)

// mistype does to a text what a user in the YAML tab might.
func mistype(random *rand.Rand, text string) string {
	lines, at := strings.SplitAfter(text, "\n"), random.IntN(len(text))
	line := random.IntN(len(lines))
	switch random.IntN(5) {
	case 0:
		return text[:at] + text[min(at+1+random.IntN(4), len(text)):]
	case 1:
		return strings.Join(slices.Delete(lines, line, line+1), "")
	case 2:
		return strings.Join(slices.Insert(lines, random.IntN(len(lines)), lines[line]), "")
	case 3:
		return text[:at] + []string{".", " ", "x", ".rejects", "_"}[random.IntN(5)] + text[at:]
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
	return strings.Replace(text, " "+words[random.IntN(len(words))], " "+words[random.IntN(len(words))], 1)
}

func TestAnyTypingGetsAnAnswerOnWhichCheckAndPreviewAgree(t *testing.T) {
	t.Parallel()
	e, random := newEditor(t, nested), rand.New(rand.NewPCG(1, 3))
	files := []string{"pipes/p.yaml", "pipes/p.yaml", "pipes/of.yaml", "templates/outer.yaml", "templates/above.yaml", "templates/single.yaml"}
	for range *seeds * 2 {
		file := files[random.IntN(len(files))]
		subject := preview.Subject{Pipe: "p", Params: withNames, Drafts: map[string]string{file: mistype(random, nested[file])},
			Within: []string{"", "", "", "tidy", "tidy.high", "one"}[random.IntN(6)]}
		e.send("POST /api/draft", subject)
		checked := e.check(subject)
		boxes := slices.Sorted(maps.Keys(checked.Boxes))
		random.Shuffle(len(boxes), func(i, j int) { boxes[i], boxes[j] = boxes[j], boxes[i] })
		for _, box := range boxes[:min(len(boxes), 3)] {
			rows, facts := e.look(subject, box), checked.Boxes[box]
			if len(rows.Problems) == 0 && (!slices.Equal(rows.Columns, facts.Columns) || rows.Key != facts.Key) {
				t.Errorf("%s within %q: the preview has %v and the check %v\n%s", box, subject.Within, rows.Columns, facts.Columns, subject.Drafts[file])
			}
		}
		if t.Failed() {
			t.Fatal(subject)
		}
	}
}
