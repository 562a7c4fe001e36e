package ledger_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
)

// history files, appends and links at random, while person may act in between.
func history(t *rapid.T, w *world, person func()) {
	sides := []journal.Side{{Path: rebaseNote}}
	for i := range rapid.IntRange(1, 8).Draw(t, "changes") {
		subject := fmt.Sprintf("Topic %d", i)
		switch rapid.IntRange(0, 4).Draw(t, "kind") {
		case 0:
			w.settle(entry(subject))
		case 1:
			w.settle(lesson(subject, "project: Atlas", "log: review"))
		case 2:
			w.settle(routed(`append path="`+stashNote+`"`, "More on "+subject+"."))
		default:
			filed := sideOf(w.settle(lesson(subject)))
			must(w.link(filed, rapid.SampledFrom(sides).Draw(t, "neighbour")))
			sides = append(sides, filed)
		}
		person()
	}
}

func undoInAnyOrder(t *rapid.T, w *world) {
	for _, id := range rapid.Permutation(w.undoable()).Draw(t, "order") {
		if !slices.Contains(w.undoable(), id) {
			continue // a link that went with its drop
		}
		if _, err := w.undo(id); err != nil {
			t.Fatal(err)
		}
	}
}

func TestUndoInAnyOrderRestoresTheVault(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld()
		history(t, w, func() {})
		undoInAnyOrder(t, w)
		got := w.notes()
		// The newline that an append had to add first may stay.
		got[stashNote] = strings.TrimSuffix(got[stashNote], "\r\n")
		if !maps.Equal(got, personsNotes) {
			t.Fatalf("left %q", got)
		}
	})
}

func TestUndoKeepsEveryLineThatAPersonAdded(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld()
		added := map[string]string{}
		history(t, w, func() {
			notes := w.notes()
			rel := rapid.SampledFrom(slices.Sorted(maps.Keys(notes))).Draw(t, "note")
			lines := strings.SplitAfter(strings.ReplaceAll(notes[rel], "\r", ""), "\n")
			line := fmt.Sprintf("mine%d: so", len(added))
			at := rapid.IntRange(1, len(lines)-1).Draw(t, "line")
			if strings.HasPrefix(lines[at], "  - ") {
				return // which would make our tags the value of their property
			}
			added[line] = rel
			newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
			w.save(rel, strings.ReplaceAll(strings.Join(slices.Insert(lines, at, line+"\n"), ""), "\n", newline))
		})
		undoInAnyOrder(t, w)
		notes := w.notes()
		for line, rel := range added {
			if strings.Count(notes[rel], line) != 1 {
				t.Fatalf("%q is lost from %s: %q", line, rel, notes[rel])
			}
		}
		for rel, content := range notes {
			if strings.Contains(strings.ToLower(content), "topic") || strings.Contains(content, "vaultd_id") {
				t.Fatalf("%s still holds a drop's text: %q", rel, content)
			}
		}
	})
}

func TestUndoAfterAPersonsEdit(t *testing.T) {
	t.Parallel()
	const note = "Lessons/git/bisect.md"
	for name, test := range map[string]struct {
		drop, path string
		edits      []string
		want       string
		refused    bool
	}{
		"Obsidian restyles the properties": {drop: lesson("Bisect"), path: note, edits: []string{"tags:\n  - git", `tags: ["git"]`, "type: lesson", "type: 'lesson'"}},
		"saved with a mark, CRLF and no final newline": {drop: lesson("Bisect"), path: note,
			edits: []string{"---\ntype", "\ufeff---\r\ntype", "Bisect\n\nAll that was learnt about Bisect.\n", "Bisect\r\n\r\nAll that was learnt about Bisect.", "\n", "\r\n"}},
		"a tag added":           {drop: lesson("Bisect"), path: note, edits: []string{"  - git\n", "  - git\n  - mine\n"}, want: "---\ntags:\n  - git\n  - mine\n---\n"},
		"a section added":       {drop: lesson("Bisect"), path: note, edits: []string{"# Bisect\n", "# Bisect\n\n## Mine\n\nSo.\n"}, want: "## Mine\n\nSo.\n"},
		"the title reworded":    {drop: lesson("Bisect"), path: note, edits: []string{"# Bisect", "# Bisecting"}, refused: true},
		"a sentence continued":  {drop: entry("Use WAL"), path: atlasLog, edits: []string{"WAL.\n", "WAL. And more.\n"}, refused: true},
		"an append reworded":    {drop: routed(`append path="`+rebaseNote+`"`, "Ours."), path: rebaseNote, edits: []string{"Ours.", "Theirs."}, refused: true},
		"an entry's day reused": {drop: entry("Use WAL"), path: atlasLog, edits: []string{"WAL.\n", "WAL.\n\nMine.\n"}, want: personsNotes[atlasLog] + "\n## 2026-03-02\n\nMine.\n"},
		"ours deleted, the person's twin kept": {drop: routed(`append path="`+rebaseNote+`"`, "See [[Old name]] first."), path: rebaseNote,
			edits: []string{"first.\n\nSee [[Old name]] first.\n", "first.\n"}, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			filed := w.settle(test.drop)
			edited := strings.NewReplacer(test.edits...).Replace(w.notes()[test.path])
			if edited == w.notes()[test.path] {
				t.Fatalf("the edit does not apply to %q", edited)
			}
			w.save(test.path, edited)
			if test.refused {
				test.want = edited
			}
			_, err := w.undo(filed.ID)
			if got := w.notes()[test.path]; got != test.want || test.refused != errors.Is(err, ledger.ErrCannotUndo) {
				t.Errorf("error %v, and the note is\n%q, not\n%q", err, got, test.want)
			}
		})
	}
}

func TestUndoFollowsRenamesAndTheLinksThatObsidianUpdated(t *testing.T) {
	t.Parallel()
	w := newWorld()
	filed := w.settle(lesson("Bisect"))
	must(w.link(sideOf(filed), journal.Side{Path: rebaseNote}))
	must(w.disk.Rename(w.Vault.Abs(filed.Path), w.Vault.Abs("Projects/halving.md")))
	w.save(rebaseNote, strings.Replace(w.notes()[rebaseNote], "[[bisect]]", "[[halving]]", 1))
	if plan, err := w.undo(filed.ID); err != nil || len(plan.Remarks) > 0 || !maps.Equal(w.notes(), personsNotes) {
		t.Errorf("error %v; left %q", err, w.notes())
	}
}

func TestUndoAllowsForARepairOfTheDropsOwnLink(t *testing.T) {
	t.Parallel()
	w := newWorld()
	filed := w.settle(lesson("Bisect") + "\nAs in [[Old name]].\n")
	must(w.repair(filed.Path))
	if _, err := w.undo(filed.ID); err != nil || !maps.Equal(w.notes(), personsNotes) {
		t.Errorf("error %v; left %q", err, w.notes())
	}
}

func TestUndoOfARepairLeavesProseAlone(t *testing.T) {
	t.Parallel()
	w := newWorld()
	must(w.repair(rebaseNote, stashNote))
	w.save(rebaseNote, "Decisions matter. [[Decisions]] is mine.\n"+w.notes()[rebaseNote])
	w.save(stashNote, "The link went, but Decisions did not.\n")
	plan, err := w.undo(w.undoable()[0])
	if err != nil {
		t.Fatal(err)
	}
	notes := w.notes()
	if notes[rebaseNote] != "Decisions matter. [[Decisions]] is mine.\n"+personsNotes[rebaseNote] ||
		notes[stashNote] != "The link went, but Decisions did not.\n" || len(plan.Remarks) != 1 {
		t.Errorf("remarks %q; left %q", plan.Remarks, notes)
	}
}

// A person may have weeks between a crash and the next start.
func TestRecoveryFindsANoteThatWasMovedAndEdited(t *testing.T) {
	t.Parallel()
	s := newSweep(t, scenario{prepare: handling(lesson("Bisect")), want: journal.Totals{Filed: 1}, notes: 1})
	instants, err := s.film(instant{disk: s.start}, s.act, true)
	must(err)
	for _, killed := range instants {
		w := open(killed.disk)
		content, written := w.notes()["Lessons/git/bisect.md"]
		if !written {
			continue
		}
		must(w.disk.Remove(w.Vault.Abs("Lessons/git/bisect.md")))
		w.save("Elsewhere/mine.md", content+"Mine.\n")
		want := w.notes()
		if err := w.work(true); err != nil || !maps.Equal(w.notes(), want) || len(w.undoable()) != 1 {
			t.Fatalf("killed after %s\nerror %v; the vault is %q", describe(killed.trace), err, w.notes())
		}
	}
}
