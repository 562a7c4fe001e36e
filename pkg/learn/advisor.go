package learn

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/llm"
)

// lockPatience is how long a writer of opinions waits for another.
const lockPatience = 5 * time.Second

// Advisor asks the model about notes, and remembers each answer on disk for as
// long as the model stays the same. It serves one goroutine.
type Advisor struct {
	client   *llm.Client
	identity string
	file     string
	opinions classify.Opinions
}

// NewAdvisor returns an advisor that keeps its answers in the folder dir.
func NewAdvisor(ctx context.Context, client *llm.Client, dir string) (*Advisor, error) {
	identity, err := client.Identity(ctx)
	if err != nil {
		return nil, err
	}
	a := &Advisor{client: client, identity: identity, file: opinionsFile(dir, identity)}
	a.opinions = readOpinions(a.file)
	return a, nil
}

// Consult answers q about a note, from memory if it can.
func (a *Advisor) Consult(ctx context.Context, q classify.Question, note classify.Input) (classify.Opinion, error) {
	if opinion, ok := a.opinions.Find(q); ok {
		return opinion, nil
	}
	opinion, err := a.client.Read(note.Subject, note.Body).Choose(ctx, q.Text, q.Options)
	if err != nil {
		return nil, err
	}
	a.opinions.Record(q, opinion)
	return opinion, a.save(ctx)
}

// save merges under a lock, since eval and the daemon may both be asking.
func (a *Advisor) save(ctx context.Context) error {
	if err := durable.MkdirAll(durable.OS, filepath.Dir(a.file), durable.PrivateDir); err != nil {
		return err
	}
	release, err := durable.Lock(a.file+".lock").Acquire(ctx, lockPatience)
	if err != nil {
		return err
	}
	defer release()
	merged := readOpinions(a.file)
	maps.Copy(merged, a.opinions)
	a.opinions = merged
	content, err := json.Marshal(merged)
	if err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, a.file, content)
}

func opinionsFile(dir, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return filepath.Join(dir, fmt.Sprintf("opinions-2-%x.json", sum[:6]))
}

// readOpinions returns none if the file is missing or damaged: it is a cache.
func readOpinions(file string) classify.Opinions {
	var opinions classify.Opinions
	content, err := durable.ReadFile(durable.OS, file, durable.NoLimit)
	if err != nil || json.Unmarshal(content, &opinions) != nil || opinions == nil {
		return classify.Opinions{}
	}
	return opinions
}
