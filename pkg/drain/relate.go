package drain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/search"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	// MaxLinks is the most links that a note is given, or has proposed.
	MaxLinks = 3
	// maxCandidates is how many of a note's neighbours the model judges.
	maxCandidates = 5
	// proposeAt is the similarity from which a pair is proposed unjudged.
	proposeAt = 0.25
)

// Proposable returns those of a note's neighbours, given best first, that are
// worth a person's look although no model has judged them.
func Proposable(neighbours []index.Neighbour) []index.Neighbour {
	var kept []index.Neighbour
	for i, n := range neighbours[:min(len(neighbours), MaxLinks)] {
		// Similarities run low in a young vault, where few words are rare yet.
		standsOut := i == 0 && n.Score >= proposeAt/2 && (len(neighbours) == 1 || n.Score >= 2*neighbours[1].Score)
		if n.Score >= proposeAt || standsOut {
			kept = append(kept, n)
		}
	}
	return kept
}

// relate settles every candidate of one queued note.
func (c *consolidation) relate(ctx context.Context, entry string) error {
	note, found, err := c.lesson(ctx, entry)
	if err != nil || !found || len(note.SupersededBy) > 0 {
		return err
	}
	neighbours, err := search.Searcher{Vault: c.Vault, Index: c.Index, Embeddings: c.Embeddings}.Similar(ctx, note.Path, maxCandidates)
	if err != nil {
		return err
	}
	if !c.judges {
		neighbours = Proposable(neighbours)
	}
	var failure error
	for _, neighbour := range neighbours {
		failure = cmp.Or(failure, c.settle(ctx, note, neighbour))
	}
	return failure
}

// lesson returns the lesson that an entry names. An entry that names none, such
// as a log or a deleted note, leaves nothing to link.
func (c *consolidation) lesson(ctx context.Context, entry string) (note index.Note, found bool, err error) {
	if !fs.ValidPath(entry) || c.Vault.Classify(entry).Kind != vault.Lesson {
		return note, false, nil
	}
	if note, err = c.Index.Note(ctx, entry); !errors.Is(err, index.ErrNotFound) {
		return note, err == nil, err
	}
	if _, err := c.Vault.Stat(entry); !errors.Is(err, fs.ErrNotExist) {
		return note, false, fmt.Errorf("%s is not in the index; see: vaultctl doctor", entry)
	}
	// A move that the index never saw usually keeps the file's name.
	named, err := c.Index.Named(ctx, path.Base(entry))
	if err != nil || len(named) != 1 || named[0] == entry {
		return note, false, err
	}
	return c.lesson(ctx, named[0])
}

// settle gives one pair its verdict, unless it needs none or no link can name
// its notes.
func (c *consolidation) settle(ctx context.Context, note index.Note, neighbour index.Neighbour) error {
	other, err := c.Index.Note(ctx, neighbour.Path)
	if err != nil || len(other.SupersededBy) > 0 || !c.verdicts.isOpen(note, other) {
		return err
	}
	if !links.Writable(note.Path) || !links.Writable(other.Path) {
		return nil
	}
	if linked, err := c.links.eitherWay(ctx, note.Path, other.Path); err != nil || linked {
		return err
	}
	pair := journal.Pair{A: sideOf(note), B: sideOf(other), Verdict: journal.Proposed, Why: c.unjudged, Score: neighbour.Score}
	unattended := c.judges && (c.Config.Links == config.LinksAuto || note.DropID != "" && other.DropID != "")
	if unattended {
		if err := cmp.Or(c.links.atRest(note), c.links.atRest(other)); err != nil {
			return err
		}
	}
	if c.judges {
		if pair.Score, err = Judge(ctx, c.Model, Lesson{note.Title, note.Body}, Lesson{other.Title, other.Body}); err != nil {
			return fmt.Errorf("judging %s: %w", note.Path, err)
		}
		pair.Why = "the model finds a shared mechanism, but vaultd did not file both notes"
		if pair.Score < AcceptAt {
			pair.Verdict, pair.Why = journal.Unrelated, ""
			c.remember(pair)
			return nil
		}
	}
	if err := c.quote(ctx, &pair, note, other); err != nil {
		return err
	}
	if unattended {
		return c.link(ctx, pair)
	}
	c.remember(pair)
	return nil
}

func sideOf(note index.Note) journal.Side {
	return journal.Side{Path: note.Path, Hash: note.Hash, DropID: note.DropID}
}

func (c *consolidation) quote(ctx context.Context, pair *journal.Pair, a, b index.Note) (err error) {
	if pair.A.Quote, err = quotation(ctx, c.Index, a, b); err == nil {
		pair.B.Quote, err = quotation(ctx, c.Index, b, a)
	}
	return err
}

func (c *consolidation) remember(pair journal.Pair) {
	c.verdicts.add(pair)
	c.unsaved = append(c.unsaved, pair)
}

// link writes an accepted pair into its notes, unless one has changed since it
// was judged. If they cannot take a link, it is proposed with the reason.
func (c *consolidation) link(ctx context.Context, pair journal.Pair) error {
	edits, err := c.links.edits(ctx, pair)
	if errors.Is(err, errUnlinkable) {
		pair.Why = err.Error()
		c.remember(pair)
		return nil
	}
	if err != nil {
		return err
	}
	// Indexing after the reading shows any change that the edits were made on.
	if _, err := c.Index.Update(ctx, pair.A.Path, pair.B.Path); err != nil {
		return err
	}
	for _, side := range []journal.Side{pair.A, pair.B} {
		note, err := c.Index.Note(ctx, side.Path)
		if err != nil || note.Hash != side.Hash {
			return fmt.Errorf("%s %w", side.Path, errEditing)
		}
		if err := c.links.atRest(note); err != nil {
			return err
		}
	}
	if _, err := c.links.commit(ctx, journal.ByVaultd, pair, edits); err != nil {
		return err
	}
	pair.Verdict = journal.Linked
	c.verdicts.add(pair)
	c.report.Linked++
	_, err = c.Index.Update(context.WithoutCancel(ctx), pair.A.Path, pair.B.Path)
	return err
}
