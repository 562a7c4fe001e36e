package drain

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

func TestFiledNotesAreLinkedBothWaysOnce(t *testing.T) {
	w := newWorld(t, filed)
	if report := w.run(stash); report.Linked != 1 || report.Consolidated != 1 || !report.GraphWritten {
		t.Fatalf("got %+v", report)
	}
	w.wantEnding(stash, "\n## Related\n\n- [[untracked]]: “Plain stash leaves untracked files behind, unless given the include flag.”\n")
	w.wantEnding(untracked, "\n## Related\n\n- [[stash]]: “The stash keeps untracked files with the include flag.”\n")

	before, calls := w.files(), w.calls()
	w.restart()
	if report := w.run(); report.GraphWritten || !maps.Equal(before, w.files()) {
		t.Errorf("a run with nothing to do wrote: %+v", report)
	}
	if report := w.run(stash, untracked); report.Linked != 0 || w.calls() != calls {
		t.Errorf("the pair was judged again: %+v", report)
	}
}

func TestWhenALinkIsOnlyProposed(t *testing.T) {
	for name, tt := range map[string]struct {
		byVaultd         bool
		links            string
		answer           llmtest.Responder
		linked, proposed int
	}{
		"a person's notes":          {false, config.LinksFiled, competent("yes"), 0, 1},
		"a person's notes, on auto": {false, config.LinksAuto, competent("yes"), 1, 0},
		"links off":                 {true, config.LinksOff, competent("yes"), 0, 0},
		"a model that says no":      {true, config.LinksAuto, competent("no"), 0, 0},
		"a model that accepts all":  {true, config.LinksAuto, llmtest.Text(`"yes"`), 0, 1},
		"a model that refuses all":  {true, config.LinksAuto, llmtest.Text(`"no"`), 0, 1},
		"a model that babbles":      {true, config.LinksAuto, llmtest.Text("Certainly!"), 0, 1},
	} {
		w := newWorld(t, tt.byVaultd)
		w.drainer.Config.Links = tt.links
		w.answer(tt.answer)
		if report := w.run(stash); report.Linked != tt.linked || report.Proposed != tt.proposed || len(w.pending()) > 0 {
			t.Errorf("%s: got %+v", name, report)
		}
	}
}

func TestARemovedLinkNeverComesBack(t *testing.T) {
	w := newWorld(t, !filed)
	w.drainer.Config.Links = config.LinksAuto
	original := w.read(stash)
	w.run(stash)
	w.edit(stash, original+"\nA new thought.\n")
	w.edit(untracked, strings.Split(w.read(untracked), "\n## Related")[0])
	w.run()
	const moved = "Resources/vcs/shelving.md"
	w.move(stash, moved)
	if report := w.run(moved, untracked); report.Linked+report.Proposed != 0 || report.Consolidated != 2 {
		t.Errorf("got %+v", report)
	}
}

func TestARemovedLinkStaysAwayAfterAnUnseenMove(t *testing.T) {
	w := newWorld(t, filed)
	originals := map[string]string{"Resources/vcs/stash.md": w.read(stash), untracked: w.read(untracked)}
	w.run(stash)
	w.Must(os.Remove(w.Abs(stash)))
	for path, content := range originals {
		w.edit(path, content)
	}
	if report := w.run(stash, untracked); report.Linked+report.Proposed != 0 {
		t.Errorf("got %+v", report)
	}
}

func TestAVerdictLastsUntilANoteChanges(t *testing.T) {
	w := newWorld(t, filed)
	w.answer(competent("no"))
	w.run(stash)
	w.answer(competent("yes"))
	if report := w.run(untracked); report.Linked != 0 {
		t.Errorf("the verdict was forgotten: %+v", report)
	}
	w.edit(untracked, w.read(untracked)+"\nMore.\n")
	if report := w.run(untracked); report.Linked != 1 {
		t.Errorf("the verdict outlived an edit: %+v", report)
	}
}

func TestNoNoteGetsMoreThanAFewLinks(t *testing.T) {
	w := newWorld(t, filed)
	paths := []string{stash, untracked}
	for name := range strings.FieldsSeq("a b c d e f") {
		paths = append(paths, "Resources/git/"+name+".md")
		w.edit(paths[len(paths)-1], "---\nvaultd_id: "+name+"\n---\nThe stash and untracked files, include flag "+name+".\n")
	}
	if report := w.run(paths...); report.Linked < len(paths) {
		t.Errorf("got %+v", report)
	}
	for _, p := range paths {
		if count := strings.Count(w.read(p), "- [["); count > MaxLinks {
			t.Errorf("%s has %d links", p, count)
		}
	}
}

func TestEntriesWait(t *testing.T) {
	for reason, obstruct := range map[string]func(*world){
		"is being edited": func(w *world) { w.Write(untracked, w.read(untracked)+"\nTyping"); w.Sync() },
		"Ollama":          func(w *world) { w.server.Set(func(s *llmtest.State) { s.Down = true }) },
		"another tool has loaded coder:7b": func(w *world) {
			w.server.Set(func(s *llmtest.State) { s.Loaded = []api.ProcessModelResponse{{Name: "coder:7b", Model: "coder:7b"}} })
		},
	} {
		w := newWorld(t, filed)
		obstruct(w)
		report := w.run(stash)
		if len(report.Holds) != 1 || !strings.Contains(report.Holds[0].Reason, reason) || report.RetryAt.IsZero() || len(w.pending()) != 1 {
			t.Errorf("%s: got %+v", reason, report)
		}
		if strings.Contains(w.read(stash), "Related") {
			t.Errorf("%s: half a link was made", reason)
		}
	}
}

func TestANoteThatVaultdJustFiledDoesNotWait(t *testing.T) {
	w := newWorld(t, filed)
	const fresh = "Resources/git/fresh.md"
	id := journal.NewID()
	text := vault.Text("---\nvaultd_id: " + id + "\n---\nThe stash, untracked files and the include flag.\n")
	w.Must(w.drainer.Ledger.Do(t.Context(), func(tx *ledger.Tx) error {
		return tx.Commit(journal.Record{
			Action: journal.Settle, ID: id, Fates: []journal.Fate{{ID: id, Outcome: journal.Filed, Path: fresh}},
			Payload: journal.Payload{Edits: []vault.Edit{vault.NewEdit(fresh, nil, vault.Hunk{Inserted: text})}},
		})
	}))
	w.Sync()
	if report := w.run(fresh); report.Linked < 2 || len(report.Holds) > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestAnEditDuringTheCallIsKept(t *testing.T) {
	w := newWorld(t, filed)
	const rewritten = "# Something else\n"
	w.answer(judging(func(rw http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		w.Write(untracked, rewritten)
		llmtest.Text(`"yes"`)(rw, r, req)
	}))
	if report := w.run(stash); report.Linked != 0 || w.read(untracked) != rewritten || len(w.pending()) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestAFailingEntryStarvesNothing(t *testing.T) {
	w := newWorld(t, filed)
	w.answer(judging(func(rw http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		if strings.Contains(req.Prompt, "stash") {
			llmtest.Text("Certainly!")(rw, r, req)
		} else {
			llmtest.Text(`"yes"`)(rw, r, req)
		}
	}))
	if report := w.run(stash, vacuum, "Resources/git/deleted.md", "../outside.md"); report.Linked != 1 || !slices.Equal(w.pending(), []string{stash}) {
		t.Errorf("got %+v, with %v queued", report, w.pending())
	}
	if calls, report := w.calls(), w.run(); w.calls() != calls || len(report.Holds) != 1 {
		t.Errorf("the failing entry was retried at once, or not reported: %+v", report)
	}
}

func TestCancellingStopsACallAndKeepsFinishedWork(t *testing.T) {
	w := newWorld(t, filed)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w.answer(judging(func(rw http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		if strings.Contains(req.Prompt, "stash") {
			cancel()
			llmtest.Hang(rw, r, req)
		} else {
			llmtest.Text(`"no"`)(rw, r, req)
		}
	}))
	w.Must(w.drainer.Outbox.Defer(queue.Consolidate, vacuum, stash))
	if _, err := w.drainer.Run(ctx); !errors.Is(err, context.Canceled) || !slices.Equal(w.pending(), []string{stash}) {
		t.Fatalf("got %v, with %v queued", err, w.pending())
	}
	w.answer(competent("yes"))
	if report := w.run(vacuum); report.Linked != 1 || len(w.pending()) != 0 {
		t.Errorf("the next run did not go on from there: %+v", report)
	}
}

func TestAProposalFollowsMovesAndLapsesOnEdits(t *testing.T) {
	w := newWorld(t, !filed)
	w.run(stash)
	const moved = "Resources/vcs/shelving.md"
	w.move(stash, moved)
	proposals, err := w.drainer.links.Proposals(t.Context())
	if err != nil || len(proposals) != 1 || proposals[0].A.Path != moved {
		t.Fatalf("got %+v, %v", proposals, err)
	}
	w.edit(untracked, w.read(untracked)+"\nMore.\n")
	if _, err := w.drainer.links.Accept(t.Context(), proposals[0].ID, journal.ByPerson); !errors.Is(err, ErrNoProposal) {
		t.Errorf("a stale proposal was accepted: %v", err)
	}
	if report := w.run(); report.Proposed != 1 {
		t.Errorf("the pair was not judged afresh: %+v", report)
	}
}
