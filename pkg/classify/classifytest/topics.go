// Package classifytest makes up vaults of any size for tests and benchmarks.
package classifytest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/vaultd/vaultd/pkg/classify"
)

const (
	wordsPerNote  = 80
	wordsPerTopic = 150
	commonWords   = 20_000
)

// Topics writes notes in an invented language. Each folder has words of its
// own, and all share many more.
type Topics struct {
	Folders []classify.Folder
	// Overlap is the share of notes whose words come half from the next folder,
	// so that nobody could tell which of the two they belong in.
	Overlap float64

	random *rand.Rand
	common *rand.Zipf
}

// New returns so many folders under Resources. The same seed gives the same notes.
func New(seed uint64, folders int) *Topics {
	t := &Topics{random: rand.New(rand.NewPCG(seed, 0))}
	t.common = rand.NewZipf(t.random, 1.1, 5, commonWords)
	for f := range folders {
		name := fmt.Sprintf("shelf%03d", f)
		t.Folders = append(t.Folders, classify.Folder{Path: "Resources/" + name, Name: name})
	}
	return t
}

// Note writes a note for one of the folders.
func (t *Topics) Note(folder int) classify.Example {
	topics := []int{folder}
	if t.random.Float64() < t.Overlap {
		topics = append(topics, (folder^1)%len(t.Folders))
	}
	words := make([]string, wordsPerNote)
	for i := range words {
		if i%5 == 0 {
			words[i] = fmt.Sprintf("t%dw%d", topics[t.random.IntN(len(topics))], t.random.IntN(1+t.random.IntN(wordsPerTopic)))
		} else {
			words[i] = fmt.Sprintf("c%d", t.common.Uint64())
		}
	}
	return classify.Example{Subject: strings.Join(words[:4], " "), Body: strings.Join(words[4:], " ") + ".", Folder: t.Folders[folder].Path}
}

// Notes writes so many notes for each folder, the folders taking turns.
func (t *Topics) Notes(each int) []classify.Example {
	notes := make([]classify.Example, each*len(t.Folders))
	for i := range notes {
		notes[i] = t.Note(i % len(t.Folders))
	}
	return notes
}
