package durable_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/durable/faultfs"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func wantContent(t *testing.T, fsys durable.FS, name, want string) {
	t.Helper()
	if got, err := durable.ReadFile(fsys, name, durable.NoLimit); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// TestHelpers runs on the model too, which keeps that true to the real thing.
func TestHelpers(t *testing.T) {
	t.Run("real", func(t *testing.T) { testHelpers(t, durable.OS, t.TempDir()) })
	t.Run("model", func(t *testing.T) { testHelpers(t, faultfs.New(time.Now()), filepath.FromSlash("/root")) })
}

func testHelpers(t *testing.T, fsys durable.FS, root string) {
	// The path is past Windows' 260 characters, and one name is as long as any may be.
	dir := filepath.Join(root, strings.Repeat("d", 150), strings.Repeat("é", 100))
	a, b := filepath.Join(dir, strings.Repeat("a", 252)+".md"), filepath.Join(dir, "b.md")
	check(t, durable.MkdirAll(fsys, dir, durable.PrivateDir))
	check(t, durable.MkdirAll(fsys, dir, durable.PrivateDir))
	check(t, durable.Create(fsys, a, []byte("one"), durable.PrivateFile))
	wantError(t, durable.Create(fsys, a, []byte("other"), durable.PrivateFile), fs.ErrExist)
	check(t, durable.Append(fsys, a, []byte(" two")))
	wantError(t, durable.Append(fsys, b, nil), fs.ErrNotExist)

	check(t, durable.WriteCache(fsys, b, []byte("cached")))
	check(t, durable.Replace(fsys, b, []byte("new"), durable.PrivateFile))
	wantError(t, durable.ReplaceIf(fsys, b, []byte("late"), durable.PrivateFile, func() error { return fs.ErrInvalid }), fs.ErrInvalid)
	wantError(t, durable.Move(fsys, a, b), fs.ErrExist)
	wantContent(t, fsys, a, "one two")
	wantContent(t, fsys, b, "new")

	check(t, durable.Remove(fsys, b))
	check(t, durable.Remove(fsys, b))
	check(t, durable.Move(fsys, a, b))
	wantError(t, durable.Move(fsys, a, b+"2"), fs.ErrNotExist)
	_, err := durable.ReadFile(fsys, b, 3)
	wantError(t, err, durable.ErrTooLarge)
	_, err = durable.ReadFile(fsys, dir, durable.NoLimit)
	wantError(t, err, durable.ErrNotRegular)

	check(t, durable.Probe(fsys, dir))
	for _, folder := range []string{dir, filepath.Dir(dir)} {
		if entries, err := fsys.ReadDir(folder); err != nil || len(entries) != 1 {
			t.Errorf("%s holds %v (%v), want one entry", folder, entries, err)
		}
	}
}

func TestOnlyOneOfManyClaimsAName(t *testing.T) {
	dir := t.TempDir()
	var won atomic.Int32
	var movers sync.WaitGroup
	for name := range strings.SplitSeq("abcdefgh", "") {
		check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		movers.Go(func() {
			if durable.Move(durable.OS, filepath.Join(dir, name), filepath.Join(dir, "target")) == nil {
				won.Add(1)
			}
		})
	}
	movers.Wait()
	if entries, _ := os.ReadDir(dir); won.Load() != 1 || len(entries) != 8 {
		t.Errorf("%d moves succeeded, and %d files are left", won.Load(), len(entries))
	}
}

func TestReplaceKeepsAModeThatTheUmaskWouldNarrow(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	name := filepath.Join(t.TempDir(), "note.md")
	check(t, durable.Replace(durable.OS, name, nil, 0o662))
	if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o662 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestLock(t *testing.T) {
	lock := durable.Lock(filepath.Join(t.TempDir(), "write.lock"))
	if _, err := os.Stat(string(lock)); lock.Held() || err == nil {
		t.Fatal("a lock that nobody took is held, or has a file")
	}
	release, err := lock.Acquire(t.Context(), 0)
	check(t, err)
	_, err = lock.Acquire(t.Context(), time.Millisecond)
	wantError(t, err, durable.ErrLocked)
	if !lock.Held() {
		t.Error("a lock that was taken is not held")
	}
	go release()
	release, err = lock.Acquire(t.Context(), time.Minute)
	check(t, err)
	release()
}
