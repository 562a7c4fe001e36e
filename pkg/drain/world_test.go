package drain

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index/indextest"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
	"github.com/vaultd/vaultd/pkg/queue"
)

// A world holds two pairs of related lessons.
const (
	stash     = "Resources/git/stash.md"
	untracked = "Resources/git/untracked.md"
	vacuum    = "Resources/sql/vacuum.md"
	bloat     = "Resources/sql/bloat.md"

	filed = true
)

type world struct {
	*indextest.Vault

	t       *testing.T
	server  *llmtest.Server
	drainer *Drainer
}

func newWorld(t *testing.T, byVaultd bool) *world {
	w := &world{Vault: indextest.New(t, map[string]string{"Journal/diary.md": "stash"}), t: t, server: llmtest.New()}
	t.Cleanup(w.server.Close)
	for path, text := range map[string]string{
		stash:     "# Stash everything\n\nWork gets interrupted. The stash keeps untracked\nfiles with the include flag.\n",
		untracked: "# Untracked files and stash\n\nPlain stash leaves untracked files behind, unless given the include flag. Mind that.\n",
		vacuum:    "# Vacuum\n\nAutovacuum reclaims dead tuples from bloated tables.\n",
		bloat:     "# Bloat\n\nDead tuples make bloated tables until autovacuum reclaims them.\n",
	} {
		if byVaultd {
			text = "---\nvaultd_id: " + filepath.Base(path) + "\n---\n" + text
		}
		w.edit(path, text)
	}
	w.Config.Model, w.Config.OllamaHost, w.Config.Outbox = llmtest.Model, w.server.URL, t.TempDir()
	w.answer(competent("yes"))
	w.restart()
	return w
}

// restart replaces the drainer, as a new process would.
func (w *world) restart() {
	model, err := llm.New(w.Config)
	w.Must(err)
	outbox := queue.New(durable.OS, w.Config.Outbox)
	w.Must(outbox.Prepare())
	l := ledger.New(ledger.Options{FS: durable.OS, JournalDir: w.Config.JournalDir(), Lock: w.Config.WriteLock(), Vault: w.Vault.Vault, Outbox: outbox})
	w.drainer = New(Options{Config: w.Config, Vault: w.Vault.Vault, Outbox: outbox, Ledger: l, Index: w.Index, Model: model})
}

// judging passes the probe, and leaves the vault's own pairs to rest.
func judging(rest llmtest.Responder) llmtest.Responder {
	return func(w http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		answer := rest
		for _, t := range trials {
			if strings.Contains(req.Prompt, t.kin.Title) {
				answer = llmtest.Text(`"yes"`)
			} else if strings.Contains(req.Prompt, t.decoy.Title) {
				answer = llmtest.Text(`"no"`)
			}
		}
		answer(w, r, req)
	}
}

func competent(answer string) llmtest.Responder { return judging(llmtest.Text(`"` + answer + `"`)) }

func (w *world) answer(responder llmtest.Responder) {
	w.server.Set(func(s *llmtest.State) { s.Always = responder })
}

func (w *world) calls() int { return len(w.server.Requests()) }

// edit changes a note as if long ago.
func (w *world) edit(path, content string) {
	w.Write(path, content)
	w.Must(os.Chtimes(w.Abs(path), time.Time{}, time.Now().Add(-time.Hour)))
	w.Sync()
}

// move renames a note, and tells the ledger as the daemon would.
func (w *world) move(from, to string) {
	w.Move(from, to)
	moved := w.Sync().Moved
	w.Must(w.drainer.Ledger.Do(w.t.Context(), func(tx *ledger.Tx) error { return tx.Follow(nil, moved) }))
}

func (w *world) read(path string) string {
	content, err := w.Read(path)
	w.Must(err)
	return string(content)
}

func (w *world) wantEnding(path, ending string) {
	w.t.Helper()
	if content := w.read(path); !strings.HasSuffix(content, ending) {
		w.t.Errorf("%s is %q, and should end with %q", path, content, ending)
	}
}

// run queues entries and drains.
func (w *world) run(entries ...string) Report {
	w.Must(w.drainer.Outbox.Defer(queue.Consolidate, entries...))
	report, err := w.drainer.Run(w.t.Context())
	w.Must(err)
	return report
}

func (w *world) pending() []string {
	entries, err := w.drainer.Outbox.Pending(queue.Consolidate)
	w.Must(err)
	return entries
}

// files returns when each file that a drain may write was last written.
func (w *world) files() map[string]time.Time {
	written := map[string]time.Time{}
	for _, root := range []string{w.Root, w.Config.Outbox, w.Config.DataDir} {
		w.Must(filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				written[path] = info.ModTime()
			}
			return err
		}))
	}
	return written
}
