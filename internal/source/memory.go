package source

import (
	"sync"

	"penstock/internal/digest"
	"penstock/internal/fileid"
	"penstock/internal/tabular"
)

// maxLearnt bounds the columns of all of a pattern's files that are remembered, at about 1.5 kB each.
const maxLearnt = 100_000

// learnt holds, by pattern, what the reader found in each of its files when this process last read them.
// So a server checks only the new file, and still settles the types over all.
var learnt sync.Map

type fileVersion struct {
	path string
	id   fileid.ID
}

func (s *Source) memoryKey() string { return digest.Of(s.Pattern, s.Latest, s.Options, s.format.name) }

func (s *Source) recall(inputs []tabular.Input) {
	if s.Pattern == "" || !s.Text() {
		return
	}
	stored, _ := learnt.Load(s.memoryKey())
	earlier, _ := stored.(map[fileVersion]any)
	for i, file := range s.Files {
		inputs[i].Learnt = new(earlier[fileVersion{file.Path, file.ID}])
	}
}

// memorise is for files that have been read without fault, and have not changed meanwhile.
func (s *Source) memorise(inputs []tabular.Input, readings []tabular.Reading) {
	if inputs[0].Learnt == nil {
		return
	}
	found, columns := map[fileVersion]any{}, 0
	for i, file := range s.Files {
		if columns += len(readings[i].Columns); columns <= maxLearnt {
			found[fileVersion{file.Path, file.ID}] = *inputs[i].Learnt
		}
	}
	learnt.Store(s.memoryKey(), found)
}
