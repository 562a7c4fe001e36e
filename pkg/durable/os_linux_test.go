package durable

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestANamedPipeIsRefusedWithoutWaiting(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pipe.md")
	if err := unix.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(OS, name, NoLimit); !errors.Is(err, ErrNotRegular) {
		t.Errorf("got %v", err)
	}
}

func TestBeingWritten(t *testing.T) {
	writer, err := os.Create(filepath.Join(t.TempDir(), "drop.md"))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(writer.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	open := BeingWritten(reader)
	if err := writer.Close(); err != nil || BeingWritten(reader) {
		t.Fatalf("a closed file is still being written: %v", err)
	}
	if _, err := unix.FcntlInt(reader.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != nil || !grantsLeases(reader) {
		t.Skip("this file system has no leases")
	}
	if !open {
		t.Error("an open file is not being written")
	}
}
