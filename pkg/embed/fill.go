package embed

import (
	"context"

	"github.com/vaultd/vaultd/pkg/index"
)

// stepSize keeps one step well under a second on a CPU.
const stepSize = 16

// backlog lists the notes that had no vector, at one generation of the index
// and under one model.
type backlog struct {
	generation int64
	identity   string
	ids        []int64
}

// Fill embeds a few of the notes that have no vector yet, newest first, and
// reports whether more may be waiting.
func (s *Store) Fill(ctx context.Context, ix *index.Index) (more bool, err error) {
	s.filling.Lock()
	defer s.filling.Unlock()
	identity, err := s.model.EmbedIdentity(ctx)
	if err != nil {
		return false, err
	}
	generation := ix.Generation()
	if identity != s.backlog.identity || len(s.backlog.ids) == 0 && generation != s.backlog.generation {
		ids, err := s.missing(ctx, ix, identity)
		if err != nil {
			return false, err
		}
		s.backlog = backlog{generation, identity, ids}
	}
	rest := max(0, len(s.backlog.ids)-stepSize)
	notes, err := ix.WithIDs(ctx, s.backlog.ids[rest:])
	if err == nil && len(notes) > 0 {
		err = s.add(ctx, notes)
	}
	if err != nil {
		return false, err
	}
	s.backlog.ids = s.backlog.ids[:rest]
	return rest > 0 || generation != s.backlog.generation, nil
}

func (s *Store) missing(ctx context.Context, ix *index.Index, identity string) (ids []int64, err error) {
	notes, err := ix.List(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	live := make(map[string]bool, len(notes))
	for _, note := range notes {
		if !live[note.Hash] && (s.table.find(note.Hash) == nil || s.table.header.Identity != identity) {
			ids = append(ids, note.ID)
		}
		live[note.Hash] = true
	}
	return ids, s.table.prune(live)
}
