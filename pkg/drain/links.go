package drain

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Links writes links between related notes, and keeps the verdicts on them. It
// needs no model, and only reads its index.
type Links struct {
	Vault  *vault.Vault
	Ledger *ledger.Ledger
	Index  *index.Index
}

// quietPeriod is how long a note is left alone after someone saved it. Obsidian
// merges an outside write with unsaved typing, and can lose text in doing so.
const quietPeriod = time.Minute

var errEditing = errors.New("is being edited")

// reconcile returns the verdicts that hold, after withdrawing the others. A note
// whose proposal has lapsed is queued again.
func (l Links) reconcile(ctx context.Context) (*verdicts, error) {
	v, err := l.verdicts(ctx)
	if err != nil || len(v.lapsed) == 0 {
		return v, err
	}
	var withdrawn []journal.Pair
	var requeue []string
	for _, p := range v.lapsed {
		withdrawn = append(withdrawn, journal.Pair{A: journal.Side{Path: p.A.Path}, B: journal.Side{Path: p.B.Path}, Verdict: journal.Withdrawn})
		if p.Verdict == journal.Proposed {
			requeue = append(requeue, p.A.Path)
		}
	}
	return v, l.Ledger.Do(ctx, func(tx *ledger.Tx) error { return record(tx, journal.ByVaultd, withdrawn, requeue) })
}

// record journals verdicts that edit no note, and queues the notes in requeue.
// It passes over a pair that another process has settled for good.
func record(tx *ledger.Tx, by journal.Actor, pairs []journal.Pair, requeue []string) error {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p journal.Pair) bool { return isFinal(tx.Journal.State.Pairs[keyOf(p)].Verdict) })
	if len(pairs) == 0 {
		return nil
	}
	return tx.Commit(journal.Record{Action: journal.Judge, By: by, Pairs: pairs, Payload: journal.Payload{Consolidate: requeue}})
}

// linked reports whether the note at source links to that at target.
func (l Links) linked(ctx context.Context, source, target string) (bool, error) {
	stored, err := l.Index.LinksFrom(ctx, []string{source})
	if err != nil || len(stored) == 0 {
		return false, err
	}
	resolver, err := l.Index.Resolver(ctx, []string{target})
	return slices.ContainsFunc(stored, func(link index.Link) bool {
		resolved, _ := resolver.Resolve(link.Target, source)
		return resolved == target
	}), err
}

func (l Links) eitherWay(ctx context.Context, a, b string) (bool, error) {
	if linked, err := l.linked(ctx, a, b); err != nil || linked {
		return linked, err
	}
	return l.linked(ctx, b, a)
}

// edits returns the changes that make each note of a pair link to the other.
func (l Links) edits(ctx context.Context, pair journal.Pair) ([]vault.Edit, error) {
	var edits []vault.Edit
	for _, ends := range [][2]journal.Side{{pair.A, pair.B}, {pair.B, pair.A}} {
		source, target := ends[0].Path, ends[1]
		linked, err := l.linked(ctx, source, target.Path)
		if err != nil {
			return nil, err
		}
		if linked {
			continue
		}
		content, err := l.Vault.Read(source)
		if err != nil {
			return nil, err
		}
		sameNamed, err := l.Index.Named(ctx, path.Base(target.Path))
		if err != nil {
			return nil, err
		}
		edit, err := addRelated(source, content, l.Vault.Words().Related, links.To(target.Path, sameNamed), target.Quote)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// commit journals a pair as linked and makes its edits. It returns the id that
// undoes them.
func (l Links) commit(ctx context.Context, by journal.Actor, pair journal.Pair, edits []vault.Edit) (id string, err error) {
	id, pair.Verdict, pair.Why = journal.NewID(), journal.Linked, ""
	return id, l.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		if verdict := tx.Journal.State.Pairs[keyOf(pair)].Verdict; isFinal(verdict) {
			return fmt.Errorf("%s and %s have been %s in the meantime", pair.A.Path, pair.B.Path, verdict)
		}
		return tx.Commit(journal.Record{Action: journal.Link, ID: id, By: by, Pairs: []journal.Pair{pair}, Payload: journal.Payload{Edits: edits}})
	})
}

// atRest returns errEditing if anyone but vaultd saved the note a moment ago.
func (l Links) atRest(note index.Note) error {
	info, err := l.Vault.Stat(note.Path)
	if err != nil || time.Since(info.ModTime()).Abs() >= quietPeriod {
		return err
	}
	content, err := l.Vault.Read(note.Path)
	if err != nil {
		return err
	}
	hash := vault.Hash(content)
	return l.Ledger.View(func(j *journal.Journal) error {
		for _, at := range recentWrites(j.State, note) {
			written, err := j.Read(at, true)
			if err != nil || slices.ContainsFunc(written.Edits, func(e vault.Edit) bool { return e.After == hash }) {
				return err
			}
		}
		return fmt.Errorf("%s %w", note.Path, errEditing)
	})
}

// recentWrites locates the records that filed a note or have just linked it.
func recentWrites(state *journal.State, note index.Note) []journal.Position {
	var positions []journal.Position
	if drop := state.Drops.Get(note.DropID); drop != nil {
		positions = append(positions, drop.At)
	}
	since := time.Now().Add(-2 * quietPeriod).Unix()
	for _, change := range state.Changes {
		if change.Unix >= since && slices.ContainsFunc(change.Sides, func(s journal.Side) bool { return s.Path == note.Path }) {
			positions = append(positions, change.At)
		}
	}
	return positions
}
