package ledger_test

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/vaultd/vaultd/pkg/durable/faultfs"
	"github.com/vaultd/vaultd/pkg/journal"
)

// TestCrashes stops each scenario before each of its writes, in each way, and
// then does the same to the recovery.
func TestCrashes(t *testing.T) { eachScenario(t, (*sweep).crashes) }

// TestErrors fails each operation of each scenario in each way.
func TestErrors(t *testing.T) { eachScenario(t, (*sweep).errors) }

func eachScenario(t *testing.T, run func(*sweep) error) {
	t.Parallel()
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			t.Parallel()
			s := newSweep(t, scenario)
			if err := run(s); err != nil {
				t.Fatalf("VAULTD_TEST_SEED=%d: %v", s.seed, err)
			}
			t.Logf("%d distinct states checked", len(s.checked))
		})
	}
}

// sweep injects faults into one scenario.
type sweep struct {
	start   *faultfs.Disk
	initial map[string]string
	act     func(*world) error
	// with and without are the two acceptable ends.
	with, without outcome

	seed   uint64
	random *rand.Rand
	// depth is the share of the costlier cases that is run.
	depth   float64
	checked map[[sha256.Size]byte]bool
	// skip, if set, says whether the sync being made is to be left out.
	skip func() bool
}

func newSweep(t *testing.T, scenario scenario) *sweep {
	w := newWorld()
	s := &sweep{act: scenario.prepare(w), start: w.disk, initial: w.notes(), depth: 0.05, checked: map[[sha256.Size]byte]bool{}}
	s.start.Flush()
	s.seed, _ = strconv.ParseUint(cmp.Or(os.Getenv("VAULTD_TEST_SEED"), "1"), 10, 64)
	s.random = rand.New(rand.NewPCG(s.seed, 0))
	if os.Getenv("VAULTD_TEST_SWEEP") == "full" {
		s.depth = 1
	}

	without, with := open(s.start.Kill()), open(s.start.Kill())
	must(errors.Join(without.work(true), s.act(with), with.work(true)))
	var withErr, withoutErr error
	s.with, withErr = with.outcome()
	s.without, withoutErr = without.outcome()
	totals, totalsErr := journal.ReadTotals(with.disk, with.JournalDir)
	must(errors.Join(withErr, withoutErr, totalsErr))
	totals.Unattended, totals.Corrected = 0, 0
	changed := with.notes()
	maps.DeleteFunc(changed, func(rel, content string) bool { return personsNotes[rel] == content })
	if totals != scenario.want || len(changed) != scenario.notes {
		t.Fatalf("without faults the scenario ends in:\n%s", s.with.summary)
	}
	return s
}

func (s *sweep) sampled() bool { return s.random.Float64() < s.depth }

// instant is the disk just before an operation, and what had been promised by then.
type instant struct {
	disk *faultfs.Disk
	promises
	trace []faultfs.Op
}

// film runs something on a copy of a disk, and returns the instant before each
// write and the one after the last.
func (s *sweep) film(from instant, run func(*world) error, isAct bool) ([]instant, error) {
	w := open(from.disk.Kill())
	var instants []instant
	var trace []faultfs.Op
	shoot := func(acted bool) {
		instants = append(instants, instant{w.disk.Kill(), promises{slices.Concat(from.fates, w.told), acted}, slices.Clip(trace)})
	}
	w.disk.Before = func(op faultfs.Op) error {
		if op.Kind == faultfs.Sync && s.skip != nil && s.skip() {
			return faultfs.ErrSkip
		}
		if op.Kind != faultfs.Read {
			shoot(from.acted)
			trace = append(trace, op)
		}
		return nil
	}
	err := run(w)
	shoot(from.acted || isAct)
	return instants, err
}

// crash is a way of stopping.
type crash struct {
	name  string
	leave func(*faultfs.Disk) *faultfs.Disk
}

func (s *sweep) crashes() error {
	kill, powerCut := crash{"kill", (*faultfs.Disk).Kill}, crash{"power cut", (*faultfs.Disk).PowerCut}
	tear := crash{"torn write", func(d *faultfs.Disk) *faultfs.Disk { return d.Tear(s.random) }}
	instants, err := s.film(instant{disk: s.start}, s.act, true)
	if err != nil {
		return err
	}
	for _, first := range instants {
		for _, how := range []crash{powerCut, kill, tear} {
			crashed := instant{disk: how.leave(first.disk), promises: first.promises}
			isNew, err := s.checkOnce(crashed)
			// What a kill leaves unsynced does not show, so no two kills count as alike.
			if err == nil && (how.name == kill.name && s.worthKilling(first, instants) || isNew && s.sampled()) {
				err = s.crashRecovery(crashed, powerCut, kill, tear)
			}
			if err != nil {
				return fmt.Errorf("%s after %s\n%w", how.name, describe(first.trace), err)
			}
		}
	}
	return nil
}

// worthKilling picks every instant before a sync, when the most is at risk, and some others.
func (s *sweep) worthKilling(at instant, all []instant) bool {
	trace := all[len(all)-1].trace
	return len(at.trace) < len(trace) && trace[len(at.trace)].Kind == faultfs.Sync || s.sampled()
}

func (s *sweep) crashRecovery(crashed instant, always crash, sometimes ...crash) error {
	instants, err := s.film(crashed, func(w *world) error { return w.work(true) }, false)
	if err != nil {
		return fmt.Errorf("recovery fails: %w", err)
	}
	for _, second := range instants {
		for i, how := range append([]crash{always}, sometimes...) {
			if i > 0 && !s.sampled() {
				continue
			}
			if _, err := s.checkOnce(instant{disk: how.leave(second.disk), promises: second.promises}); err != nil {
				return fmt.Errorf("then %s of the recovery after %s\n%w", how.name, describe(second.trace), err)
			}
		}
	}
	return nil
}

// checkOnce checks a state unless one that reads the same has been.
func (s *sweep) checkOnce(at instant) (isNew bool, err error) {
	files, hash := at.disk.Files(), sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash.Write([]byte(name + "\x00" + files[name] + "\x00"))
	}
	fmt.Fprint(hash, at.acted, len(at.fates))
	key := [sha256.Size]byte(hash.Sum(nil))
	if s.checked[key] {
		return false, nil
	}
	s.checked[key] = true
	return true, s.check(at.disk, at.promises)
}

// failures decide an operation's error, given how many came since the first to fail.
var failures = []struct {
	name string
	fail func(op faultfs.Op, since int) error
}{
	{"one I/O error", func(_ faultfs.Op, since int) error { return when(since == 0, syscall.EIO) }},
	{"lasting I/O errors", func(op faultfs.Op, since int) error {
		// A failed sync whose bytes cannot even be cut off again is a dying disk.
		return when(since > 0 || op.Kind != faultfs.Sync, syscall.EIO)
	}},
	{"full disk", func(op faultfs.Op, _ int) error {
		return when(op.Kind == faultfs.Create || op.Kind == faultfs.Write, syscall.ENOSPC)
	}},
}

func when(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}

// errors lets the process live on: the disk recovers, the daemon sweeps and
// works on, and then the power fails.
func (s *sweep) errors() error {
	var trace []faultfs.Op
	clean := open(s.start.Kill())
	clean.disk.Before = func(op faultfs.Op) error { trace = append(trace, op); return nil }
	must(s.act(clean))
	for n, op := range trace {
		for i, failure := range failures {
			if failure.fail(op, 0) == nil || (op.Kind == faultfs.Read && i > 0 && !s.sampled()) {
				continue
			}
			w, count := open(s.start.Kill()), -1
			w.disk.Before = func(op faultfs.Op) error {
				if op.Kind == faultfs.Sync && s.skip != nil && s.skip() {
					return faultfs.ErrSkip
				}
				count++
				return when(count >= n, failure.fail(op, count-n))
			}
			acted := s.act(w) == nil
			w.disk.Before = nil
			err := w.work(false)
			if err == nil {
				_, err = s.checkOnce(instant{disk: w.disk.PowerCut(), promises: promises{w.told, acted}})
			}
			if err != nil {
				return fmt.Errorf("%s at the last of %s\n%w", failure.name, describe(trace[:n+1]), err)
			}
		}
	}
	return nil
}

func describe(trace []faultfs.Op) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d operations:", len(trace))
	for i, op := range trace {
		if op.Kind != faultfs.Read || i == len(trace)-1 {
			fmt.Fprintf(&text, "\n  %s %s", op.Kind, op.Name)
		}
	}
	return text.String()
}
