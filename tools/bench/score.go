package main

import (
	"fmt"
	"strings"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/markdown"
)

// filing is what became of a drop. Folder and note are empty if it was parked.
type filing struct {
	journal.Cost
	folder, note string
}

// score adds up one contender's filings.
type score struct {
	name                string
	drops, filed, wrong int
	blocks, blocksKept  int
	seconds             float64
	// ofFiled leaves out the parked drops, which are cheaper.
	ofFiled journal.Cost
}

func (s *score) add(drop classify.Example, f filing) {
	s.drops++
	s.seconds += f.Seconds
	if f.folder == "" {
		return
	}
	s.filed++
	if f.folder != drop.Folder {
		s.wrong++
	}
	s.ofFiled.Seconds += f.Seconds
	s.ofFiled.PromptTokens += f.PromptTokens
	s.ofFiled.OutputTokens += f.OutputTokens
	for _, block := range markdown.CodeBlocks([]byte(drop.Body)) {
		s.blocks++
		if strings.Contains(squeeze(f.note), squeeze(block.Code)) {
			s.blocksKept++
		}
	}
}

// squeeze forgives a change of indentation.
func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

func (s *score) perFiled(total float64) float64 { return total / float64(max(s.filed, 1)) }

func printScores(scores []score) {
	fmt.Println("| | Seconds per drop | Per filed drop: seconds | tokens sent | tokens written | Filed | Of those, wrong | Code blocks kept |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, s := range scores {
		fmt.Printf("| %s | %.2f | %.2f | %.0f | %.1f | %d of %d | %d | %d of %d |\n", s.name, s.seconds/float64(s.drops),
			s.perFiled(s.ofFiled.Seconds), s.perFiled(float64(s.ofFiled.PromptTokens)), s.perFiled(float64(s.ofFiled.OutputTokens)),
			s.filed, s.drops, s.wrong, s.blocksKept, s.blocks)
	}
	if len(scores) == 2 && scores[0].filed > 0 && scores[1].filed > 0 {
		ours, theirs := &scores[0], &scores[1]
		fmt.Printf("\nvaultd is %.1f times as fast per filed drop.\n", theirs.perFiled(theirs.ofFiled.Seconds)/ours.perFiled(ours.ofFiled.Seconds))
	}
}
