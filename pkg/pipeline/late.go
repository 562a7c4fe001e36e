package pipeline

import (
	"bytes"
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	maxRecent = 64
	// lateWindow is how long a handled file is watched for more text.
	lateWindow = 10 * time.Minute
	// continuationWindow is how soon a headless file of the same name counts as more of a drop.
	continuationWindow = time.Minute
)

// handled is a drop that has just met its fate. A producer that still had it open
// writes on into the same file, whatever its name is by then, so we hold it open too.
type handled struct {
	id, name string
	at       time.Time
	headed   bool
	hash     string
	file     durable.File
}

// watch opens a claimed file, and returns the function that keeps or drops the watch.
func (p *Pipeline) watch(j *job, content []byte) func(keep bool) {
	h := handled{id: j.id, name: j.name, at: p.now(), headed: hasHead(j), hash: vault.Hash(content)}
	// Windows cannot move an open file, so nobody can have this one open.
	if runtime.GOOS != "windows" {
		h.file, _ = p.Ledger.FS.OpenFile(p.Ledger.Outbox.Abs(j.source), os.O_RDONLY, 0)
	}
	return func(keep bool) {
		if !keep {
			h.close()
			return
		}
		if p.recent = append(p.recent, h); len(p.recent) > maxRecent {
			p.recent[0].close()
			p.recent = slices.Delete(p.recent, 0, 1)
		}
	}
}

func (h handled) close() {
	if h.file != nil {
		_ = h.file.Close()
	}
}

func hasHead(j *job) bool {
	text, _ := drop.Decode(j.original)
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "---") || strings.HasPrefix(text, "# ") || j.drop.Directive != nil
}

// continues reports whether a file is what ">>" makes of a name that was just claimed.
func (p *Pipeline) continues(j *job) bool {
	return !j.wasParked && !hasHead(j) && slices.ContainsFunc(p.recent, func(h handled) bool {
		return h.name == j.name && h.headed && p.now().Sub(h.at) < continuationWindow
	})
}

// CollectLate parks, whole, each recently handled file that has changed since.
func (p *Pipeline) CollectLate(ctx context.Context) ([]Result, error) {
	var results []Result
	for i := range p.recent {
		h := &p.recent[i]
		if h.file == nil {
			continue
		}
		if info, err := h.file.Stat(); err != nil || info.ModTime().Before(h.at.Add(-queue.QuietPeriod)) || p.now().Sub(info.ModTime()) < queue.QuietPeriod {
			continue
		}
		content, err := durable.ReadAll(h.file, queue.MaxParkedSize)
		if err != nil || vault.Hash(content) == h.hash || len(bytes.TrimSpace(content)) == 0 {
			continue
		}
		j := p.newJob(h.name, "", content)
		j.id = journal.NewID()
		j.decision = route.Park("more was written to it after it was taken as %s; this is the whole text: undo that drop and accept this one, or reject it", h.id)
		err = p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
			result, err := p.commit(ctx, tx, j)
			results = append(results, result)
			return err
		})
		if err != nil {
			return nil, err
		}
		h.hash = vault.Hash(content)
	}
	p.forget(func(h handled) bool { return p.now().Sub(h.at) > lateWindow })
	return results, nil
}

// Close releases the files that are watched.
func (p *Pipeline) Close() { p.forget(func(handled) bool { return true }) }

func (p *Pipeline) forget(expired func(handled) bool) {
	for len(p.recent) > 0 && expired(p.recent[0]) {
		p.recent[0].close()
		p.recent = p.recent[1:]
	}
}
