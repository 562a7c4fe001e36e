package index_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/index/indextest"
)

func indexFile(v *indextest.Vault) string { return filepath.Join(v.Config.CacheDir(), "index.db") }

func skipOnWindows(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let an open database be deleted")
	}
}

func TestDamageToAnyPageIsRepaired(t *testing.T) {
	t.Parallel()
	const pageSize = 4096
	v := indextest.New(t, map[string]string{stash: "# Stash\nkeeps work [[maps]]", "Resources/go/maps.md": "keeps keys"})
	v.Must(v.Index.Close())
	sound, err := os.ReadFile(indexFile(v))
	v.Must(err)
	damaged := [][]byte{nil, sound[:len(sound)/2]}
	for at := 0; at < len(sound); at += pageSize {
		damaged = append(damaged, slices.Concat(sound[:at], bytes.Repeat([]byte{0xA5}, pageSize), sound[at+pageSize:]))
	}
	for _, content := range damaged {
		v.Must(v.Index.Close())
		v.Must(os.WriteFile(indexFile(v), content, 0o600))
		v.Reopen()
		v.Sync()
		similar, err := v.Index.Similar(t.Context(), stash, 1)
		v.Must(err)
		equal(t, "neighbours", len(similar), 1)
		differing, err := v.Index.Check(t.Context())
		v.Must(err)
		equal(t, "differing", differing, nil)
	}
}

func TestCheckNamesWhatSyncWouldChange(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "one", log: "same"})
	v.Write(stash, "two")
	v.Write(log, "same")
	differing, err := v.Index.Check(t.Context())
	v.Must(err)
	equal(t, "differing", differing, []string{stash})
}

func TestReaderFollowsTheWriterThroughARebuild(t *testing.T) {
	skipOnWindows(t)
	v := indextest.New(t, map[string]string{stash: "one"})
	reader, err := index.OpenReader(v.Config, v.Vault)
	v.Must(err)
	defer reader.Close()
	generation := reader.Generation()

	v.Must(os.RemoveAll(v.Config.CacheDir()))
	_, err = reader.Note(t.Context(), stash)
	equal(t, "while deleted", errors.Is(err, index.ErrNotBuilt), true)

	v.Write(log, "new")
	_, err = v.Index.Update(t.Context(), log)
	v.Must(err)
	equal(t, "rebuilt", paths(t, reader), []string{log, stash})
	equal(t, "a later generation", reader.Generation() > generation, true)
}

func TestInterruptedFirstSyncIsNotServed(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "one", log: "two"})
	v.Must(v.Index.Close())
	v.Must(os.RemoveAll(v.Config.CacheDir()))
	v.Reopen()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := v.Index.Sync(ctx, func(int, int) { cancel() })
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	_, err = index.OpenReader(v.Config, v.Vault)
	equal(t, "not built", errors.Is(err, index.ErrNotBuilt), true)
	equal(t, "left to do", len(v.Sync().Updated), 1)
}

// watch runs Watch, and returns a function that waits until the index holds
// exactly some paths.
func watch(t *testing.T, v *indextest.Vault) (await func(want ...string)) {
	ctx, cancel := context.WithCancel(t.Context())
	changed, done := make(chan struct{}, 100), make(chan error)
	go func() { done <- v.Index.Watch(ctx, func(index.Changes) { changed <- struct{}{} }) }()
	t.Cleanup(func() {
		cancel()
		v.Must(<-done)
	})
	return func(want ...string) {
		t.Helper()
		for {
			select {
			case <-changed:
				if slices.Equal(paths(t, v.Index), want) {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("the index holds %q, want %q", paths(t, v.Index), want)
			}
		}
	}
}

func TestWatchFollowsAnEditor(t *testing.T) {
	v := indextest.New(t, nil)
	await := watch(t, v)
	v.Write(stash, "one")
	await(stash)

	v.Write("Resources/git/.stash.tmp", "two")
	v.Move("Resources/git/.stash.tmp", stash)
	v.Write("Resources/git/deep/new.md", "new")
	await("Resources/git/deep/new.md", stash)
	equal(t, "after a save by replacing", note(t, v, stash).Body, "two")

	v.Move("Resources/git", "Resources/vcs")
	await("Resources/vcs/deep/new.md", "Resources/vcs/stash.md")
	v.Must(os.Remove(v.Abs("Resources/vcs/deep/new.md")))
	await("Resources/vcs/stash.md")
}

func TestWatchRebuildsWhenAReaderReportsDamage(t *testing.T) {
	v := indextest.New(t, nil)
	await := watch(t, v)
	v.Write(stash, "one")
	await(stash)
	v.Must(os.WriteFile(indexFile(v)+"-damaged", nil, 0o600))
	await(stash)
}

func TestReadsAreSoundDuringWrites(t *testing.T) {
	v := indextest.New(t, zipfNotes(40))
	reader, err := index.OpenReader(v.Config, v.Vault)
	v.Must(err)
	defer reader.Close()
	var readers sync.WaitGroup
	for _, ix := range []*index.Index{v.Index, reader} {
		readers.Go(func() {
			for range 10 {
				if all, err := ix.Neighbourhoods(t.Context(), 1); err != nil || len(all) != 40 {
					t.Errorf("read %d notes: %v", len(all), err)
				}
			}
		})
	}
	for i := range 20 {
		v.Write(zipfPath(i), "rewritten")
		_, err := v.Index.Update(t.Context(), zipfPath(i))
		v.Must(err)
	}
	readers.Wait()
}
