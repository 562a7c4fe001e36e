package main

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/search"
)

var (
	errorLine = regexp.MustCompile(`(?im)^[^\n"#=]{0,30}(error|exception|fatal|panic)\)?:? +\S+ \S+ \S+ .*$`)
	number    = regexp.MustCompile(`\b\d+\b`)
)

// recall replays the errors that notes quote, with other numbers and amid other
// output. With the note in the vault, finding it is a hit; with the note taken
// out, any answer counts as a false alarm.
func (b *bench) recall(ctx context.Context) error {
	var quoted, orphaned []question
	var others []note
	for _, n := range b.notes {
		line := quotedError(n)
		if line == "" {
			others = append(others, n)
			continue
		}
		output := fmt.Sprintf("Exit code 1\nStarting job 7 in /srv/build\nResolved 31 packages\n%s\n    at run (/srv/build/task.js:12:5)\n", number.ReplaceAllString(line, "83"))
		quoted, orphaned = append(quoted, question{output, n.Name}), append(orphaned, question{Text: output})
	}
	given, err := readLines[question](b.failures)
	if err != nil {
		return err
	}
	if err := b.replay(ctx, b.notes, querySet{"errors that a note quotes", quoted}, querySet{"given failures", given}); err != nil {
		return err
	}
	return b.replay(ctx, others, querySet{"quoted errors, their notes removed", orphaned})
}

func quotedError(n note) string {
	for _, block := range markdown.CodeBlocks([]byte(n.Body)) {
		if line := errorLine.FindString(block.Code); line != "" {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func (b *bench) replay(ctx context.Context, notes []note, sets ...querySet) error {
	return withVault(ctx, notes, func(s search.Searcher) error {
		for _, set := range sets {
			var hits, alarms mean
			for _, q := range set.queries {
				lesson, err := s.Recall(ctx, q.Text)
				if err != nil {
					return err
				}
				answer := ""
				if lesson != nil {
					answer = strings.TrimSuffix(path.Base(lesson.Path), ".md")
				}
				if q.Name != "" {
					hits.count(answer == q.Name)
				}
				if alarms.count(answer != "" && answer != q.Name); answer != q.Name {
					b.mistake("got %q, want %q: %.300q", answer, q.Name, q.Text)
				}
			}
			hits.print("hits, " + set.name)
			alarms.print("false alarms, " + set.name)
		}
		return nil
	})
}
