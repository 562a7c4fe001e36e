package ledger_test

import (
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/pipeline"
)

// scenario is one kind of write. Every new kind belongs in scenarios.
type scenario struct {
	name string
	// prepare runs without faults, and returns what is run with them.
	prepare func(w *world) (act func(w *world) error)
	// want is the outcomes of all drops afterwards, and notes how many notes then differ from the person's.
	want  journal.Totals
	notes int
}

// secret has the shape of an access token, and is split so that no scanner takes it for one.
const secret = "ghp_" + "x7Kq2Lm9Zt4Rb8Vn3Wc6Yd1Hs5Jf0Pg2AeUo"

var scenarios = []scenario{
	{"first submit", func(*world) func(*world) error {
		return func(w *world) error { return w.submit(lesson("Bisect")) }
	}, journal.Totals{Filed: 1}, 1},

	{"first filing", handling(lesson("Bisect")), journal.Totals{Filed: 1}, 1},
	{"append", handling(lesson("Bisect"), entry("Use SQLite")), journal.Totals{Filed: 2}, 2},
	{"park", handling(lesson("A doubt")), journal.Totals{Parked: 1}, 0},
	{"duplicate", handling(lesson("Bisect"), lesson("Bisect")), journal.Totals{Filed: 1, Duplicates: 1}, 1},
	{"pre-routed note in a new folder", handling(routed(`create path="Inbox/New/idea.md"`, "An idea.")), journal.Totals{Filed: 1}, 1},
	{"pre-routed append", handling(routed(`append path="`+stashNote+`"`, "Pop it later.")), journal.Totals{Filed: 1}, 1},

	{"supersede", handling(lesson("Bisect", "supersedes: "+stashNote)), journal.Totals{Filed: 1}, 2},

	{"pre-routed note that resolves a parked drop", func(w *world) func(*world) error {
		parked := w.settle(lesson("A doubt"))
		return handling(routed(`append path="`+rebaseNote+`" resolves="`+parked.ID+`"`, "The answer."))(w)
	}, journal.Totals{Filed: 2}, 1},

	{"new journal segment", func(w *world) func(*world) error {
		act := handling(lesson("Bisect"), entry("Use SQLite"))(w)
		return func(w *world) error {
			if err := w.Do(ctx, func(tx *ledger.Tx) error { tx.Journal.SegmentSize = 1; return nil }); err != nil {
				return err
			}
			return act(w)
		}
	}, journal.Totals{Filed: 2}, 2},

	{"accept into a new folder", func(w *world) func(*world) error {
		parked := w.settle(lesson("A doubt"))
		return func(w *world) error {
			_, err := w.pipeline.Accept(ctx, parked.ID, pipeline.Choice{Folder: "Lessons/gardening", Create: true})
			return err
		}
	}, journal.Totals{Filed: 1}, 1},

	{"release a secret", func(w *world) func(*world) error {
		parked := w.settle(lesson("Deploying") + "Use " + secret + " there.\n")
		return func(w *world) error {
			_, err := w.pipeline.Accept(ctx, parked.ID, pipeline.Choice{Project: "Atlas", Release: true})
			return err
		}
	}, journal.Totals{Filed: 1}, 1},

	{"retry", func(w *world) func(*world) error {
		parked := w.settle(lesson("A doubt"))
		return func(w *world) error { return w.pipeline.Retry(ctx, parked.ID) }
	}, journal.Totals{Parked: 1}, 0},

	{"reject", func(w *world) func(*world) error {
		parked := w.settle(lesson("A doubt"))
		return func(w *world) error {
			_, err := w.pipeline.Reject(ctx, parked.ID, journal.ByPerson)
			return err
		}
	}, journal.Totals{Rejected: 1}, 0},

	{"link", func(*world) func(*world) error {
		return func(w *world) error { return w.link(journal.Side{Path: rebaseNote}, journal.Side{Path: stashNote}) }
	}, journal.Totals{}, 2},

	{"repair", func(*world) func(*world) error {
		return func(w *world) error { return w.repair(rebaseNote, stashNote) }
	}, journal.Totals{}, 2},

	{"undo a linked note", func(w *world) func(*world) error {
		filed := w.settle(lesson("Bisect"))
		must(w.link(sideOf(filed), journal.Side{Path: atlasLog}))
		return undoing(filed.ID)
	}, journal.Totals{Undone: 1}, 0},

	{"undo an entry", func(w *world) func(*world) error {
		filed := w.settle(entry("Use SQLite"))
		w.settle(entry("Use WAL"))
		return undoing(filed.ID)
	}, journal.Totals{Filed: 1, Undone: 1}, 1},

	{"record a person's move", func(w *world) func(*world) error {
		const moved = "Lessons/debugging/bisect.md"
		filed := w.settle(lesson("Bisect"))
		w.save(moved, w.notes()[filed.Path])
		must(w.disk.Remove(w.Vault.Abs(filed.Path)))
		return func(w *world) error {
			return w.Do(ctx, func(tx *ledger.Tx) error { return tx.Follow(map[string]string{filed.ID: moved}, nil) })
		}
	}, journal.Totals{Filed: 1}, 1},

	{"restore a parked drop", func(w *world) func(*world) error {
		parked := w.settle(lesson("A doubt"))
		must(w.disk.Remove(w.Outbox.Abs(parked.Kept)))
		return func(w *world) error { return w.Do(ctx, func(tx *ledger.Tx) error { return tx.Restore(parked.ID) }) }
	}, journal.Totals{Parked: 1}, 0},
}

// handling has a daemon handle the last of some drops, after the others.
func handling(drops ...string) func(*world) func(*world) error {
	return func(w *world) func(*world) error {
		for _, earlier := range drops[:len(drops)-1] {
			w.settle(earlier)
		}
		must(w.submit(drops[len(drops)-1]))
		return func(w *world) error { return w.work(false) }
	}
}

func undoing(id string) func(*world) error {
	return func(w *world) error {
		_, err := w.undo(id)
		return err
	}
}
