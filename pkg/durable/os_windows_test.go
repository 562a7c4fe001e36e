package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"
)

func TestASharingViolationIsRetried(t *testing.T) {
	name := filepath.Join(t.TempDir(), "held.md")
	held, err := os.Create(name) // Go opens files without FILE_SHARE_DELETE, as editors do
	if err != nil {
		t.Fatal(err)
	}
	var errs []error
	err = whileShared(func() error {
		errs = append(errs, renameNew(name, name+".moved"))
		_ = held.Close()
		return errs[len(errs)-1]
	})
	if err != nil || len(errs) != 2 || !errors.Is(errs[0], windows.ERROR_SHARING_VIOLATION) {
		t.Errorf("got %v after %v", err, errs)
	}
}

func TestANoteThatStaysOpenKeepsItsBytes(t *testing.T) {
	name := filepath.Join(t.TempDir(), "held.md")
	if err := Create(OS, name, []byte("old"), SharedFile); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	err = Replace(OS, name, []byte("new"), SharedFile)
	entries, _ := os.ReadDir(filepath.Dir(name))
	if content, _ := os.ReadFile(name); err == nil || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q and the files %v", err, content, entries)
	}
}

func TestANameInAnotherCaseIsTaken(t *testing.T) {
	dir := t.TempDir()
	if err := Create(OS, filepath.Join(dir, "Note.md"), nil, SharedFile); err != nil {
		t.Fatal(err)
	}
	if err := Create(OS, filepath.Join(dir, "note.md"), nil, SharedFile); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}
