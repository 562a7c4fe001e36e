package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/queue"
)

const firstHalf = "---\nsubject: Halves\nfolder: git\n---\nThe first half.\n"

var halves = queue.Item{Path: "raw/halves.md"}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// halfWritten returns a pipeline, and a drop that its producer still has open.
func halfWritten(t *testing.T) (*pipeline.Pipeline, *os.File) {
	t.Helper()
	dir := t.TempDir()
	a := app.New(config.Config{
		Vault: filepath.Join(dir, "vault"), Outbox: filepath.Join(dir, "outbox"), DataDir: filepath.Join(dir, "data"),
		Layout: config.Layout{Lessons: "R", Language: config.English},
	})
	check(t, os.MkdirAll(a.Vault.Abs("R/git"), 0o700), a.Outbox.Prepare())
	file, err := os.Create(a.Outbox.Abs(halves.Path))
	check(t, err)
	_, err = file.WriteString(firstHalf)
	check(t, err)
	p := &pipeline.Pipeline{Ledger: a.Ledger()}
	t.Cleanup(p.Close)
	_, err = p.Sweep(t.Context(), true)
	check(t, err)
	return p, file
}

func TestADropThatIsStillOpenWaits(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS does not tell whether a file is open")
	}
	p, file := halfWritten(t)
	_, err := p.Handle(t.Context(), halves)
	if _, held := errors.AsType[*pipeline.HeldError](err); !held {
		t.Fatalf("got %v", err)
	}
	_, err = file.WriteString("The second half.\n")
	check(t, err, file.Close())
	result, err := p.Handle(t.Context(), halves)
	check(t, err)
	if note, _ := p.Ledger.Vault.Read(result.Path); !strings.HasSuffix(string(note), "The first half.\nThe second half.\n") {
		t.Fatalf("got %q", note)
	}
}

func TestLateTextIsParked(t *testing.T) {
	p, file := halfWritten(t)
	check(t, file.Close())
	filed, err := p.Handle(t.Context(), halves)
	check(t, err)

	// A shell's >> makes a new file of the old name.
	check(t, os.WriteFile(file.Name(), []byte("And a thought after that.\n"), 0o600))
	if result, err := p.Handle(t.Context(), halves); err != nil || !strings.Contains(result.Reason, "added to halves.md") {
		t.Fatalf("got %+v, %v", result, err)
	}
	if runtime.GOOS == "windows" {
		return
	}
	// A writer that nobody could see goes on in the file that has moved.
	whole := firstHalf + "The second half.\n"
	check(t, os.WriteFile(p.Ledger.Outbox.Abs(filed.Kept), []byte(whole), 0o600))
	p.Ledger.Now = func() time.Time { return time.Now().Add(time.Minute) }
	late, err := p.CollectLate(t.Context())
	if err != nil || len(late) != 1 || late[0].Outcome != journal.Parked {
		t.Fatalf("got %+v, %v", late, err)
	}
	if parked, _ := p.Ledger.Outbox.Read(late[0].Kept); !strings.HasSuffix(string(parked), whole) {
		t.Fatalf("got %q", parked)
	}
	if again, err := p.CollectLate(t.Context()); err != nil || len(again) > 0 {
		t.Fatalf("parked twice: %+v, %v", again, err)
	}
}
