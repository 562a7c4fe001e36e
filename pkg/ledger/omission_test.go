package ledger_test

import (
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// TestEverySyncIsNeeded shows that the sweep can fail: it leaves out each sync
// that the scenarios and their recoveries make, and expects a broken invariant.
func TestEverySyncIsNeeded(t *testing.T) {
	t.Parallel()
	reachedBy := map[string][]scenario{}
	for _, scenario := range scenarios {
		for _, site := range syncsOf(t, scenario) {
			reachedBy[site] = append(reachedBy[site], scenario)
		}
	}
	if len(reachedBy) == 0 {
		t.Fatal("no sync was seen")
	}
	for _, site := range slices.Sorted(maps.Keys(reachedBy)) {
		t.Run(site, func(t *testing.T) {
			t.Parallel()
			for _, scenario := range reachedBy[site] {
				s := newSweep(t, scenario)
				s.skip = func() bool { return syncSite() == site }
				if err := s.crashes(); err != nil {
					_, broken, _ := strings.Cut(err.Error(), "\ninvariant")
					t.Logf("caught by %q: invariant%.40s", scenario.name, broken)
					return
				}
			}
			t.Error("leaving this sync out breaks nothing: remove it, or add the scenario that needs it")
		})
	}
}

// syncsOf returns the syncs of a scenario, and of its recovery from each kill.
func syncsOf(t *testing.T, scenario scenario) []string {
	s, sites := newSweep(t, scenario), map[string]bool{}
	s.skip = func() bool {
		sites[syncSite()] = true
		return false
	}
	instants, err := s.film(instant{disk: s.start}, s.act, true)
	must(err)
	for _, killed := range instants {
		if s.worthKilling(killed, instants) {
			_, err := s.film(killed, func(w *world) error { return w.work(true) }, false)
			must(err)
		}
	}
	return slices.Collect(maps.Keys(sites))
}

// syncSite names the sync being made by its line and, since the helpers of
// package durable are shared, by the line that called the helper.
func syncSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	helper := ""
	for {
		frame, _ := frames.Next()
		place := fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		switch folder := path.Base(path.Dir(frame.File)); {
		case folder == "faultfs" || strings.HasSuffix(frame.File, "_test.go"):
		case folder != "durable":
			return folder + "." + place + helper
		case helper == "":
			helper = ">" + place
		}
	}
}
