package main

import (
	"context"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/search"
)

// duplicates drops each note of half the vault again, altered in one way, and
// then the notes of the other half.
func (b *bench) duplicates(ctx context.Context) error {
	filed, unseen := b.notes[:len(b.notes)/2], b.notes[len(b.notes)/2:]
	return withVault(ctx, filed, func(s search.Searcher) error {
		for _, trial := range []struct {
			name  string
			notes []note
			alter func(body string) string
		}{
			{"reflowed, one word in forty changed (should be 1)", filed, reword},
			{"one number changed (should be 0)", filed, replaceFirst(` 1`, ` 7`)},
			{"one flag changed (should be 0)", filed, replaceFirst(` --`, ` --no-`)},
			{"one negation added (should be 0)", filed, replaceFirst(` is `, ` is not `)},
			{"other notes (should be 0)", unseen, func(body string) string { return body + "\n" }},
		} {
			var flagged mean
			for _, n := range trial.notes {
				if body := trial.alter(n.Body); body != n.Body {
					original, err := s.Index.NearDuplicate(ctx, n.Subject, body)
					if err != nil {
						return err
					}
					flagged.count(original != "")
				}
			}
			flagged.print("taken for duplicates: " + trial.name)
		}
		return nil
	})
}

func replaceFirst(old, replacement string) func(string) string {
	return func(body string) string { return strings.Replace(body, old, replacement, 1) }
}

// reword replaces a small word now and then.
func reword(body string) string {
	words, since := strings.Fields(body), 20
	for i, word := range words {
		if since++; since >= 40 && slices.Contains([]string{"the", "a", "this", "to", "of", "and", "with"}, word) {
			words[i], since = "some", 0
		}
	}
	return strings.Join(words, " ")
}
