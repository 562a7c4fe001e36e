// Package learn keeps a classifier trained on the vault as the vault changes,
// gathers the model's opinions of its notes when idle, and judges drops.
//
// All that it saves is a cache: a missing or damaged file costs one training.
package learn

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/vault"
)

// correctionPatience is how long a drop waits for a person's correction to be learnt.
const correctionPatience = 3 * time.Second

// Options is what a Learner works with.
type Options struct {
	Config config.Config
	Vault  *vault.Vault
	Index  *index.Index
	// Model and Embeddings may be nil.
	Model      *llm.Client
	Embeddings *embed.Store
	// Reviewed returns the ids of the drops that a person placed or later moved.
	// Any other drop's note is a machine's filing.
	Reviewed func() (map[string]bool, error)
}

// Learner judges drops by the latest training. Judge, Refresh and Gather may
// run at the same time, each in one goroutine, once Ready has succeeded.
type Learner struct {
	options Options
	current atomic.Pointer[calibration]
	// publishing keeps an older training from replacing a newer one.
	publishing sync.Mutex

	// training is held, as a semaphore, while the vault is counted or learnt.
	training       chan struct{}
	counted, tired pace
	generation     int64 // of the index, when last counted
	// behind is set when Refresh has left a change for idle time.
	behind atomic.Bool
	// correcting is closed once the correction being learnt is in force.
	correcting atomic.Pointer[chan struct{}]

	listed    pace // of Judge
	gathering gathering
}

// calibration is a training, weighed with one model's opinions.
type calibration struct {
	training
	judge *classify.Judge
	model string
}

// Open returns a learner without reading anything.
func Open(options Options) *Learner {
	return &Learner{options: options, training: make(chan struct{}, 1)}
}

// Judge classifies a drop. r is the model's reading of it, or nil for builtin.
func (l *Learner) Judge(ctx context.Context, in classify.Input, r *llm.Reading) (classify.Judgement, error) {
	if err := l.catchUp(ctx); err != nil {
		return classify.Judgement{}, err
	}
	var ask classify.Consult
	if r != nil {
		model, err := l.options.Model.Identity(ctx)
		if err != nil {
			return classify.Judgement{}, err
		}
		if model != l.current.Load().model {
			if err := l.publish(nil, model); err != nil {
				return classify.Judgement{}, err
			}
		}
		ask = func(q classify.Question) (classify.Opinion, error) { return r.Choose(ctx, q.Text, q.Options) }
	}
	current := l.current.Load()
	embedding, err := l.embedding(ctx, current, in)
	if err != nil {
		return classify.Judgement{}, err
	}
	return current.judge.Decide(in, embedding, ask)
}

// catchUp lets a drop benefit from what a person has only just done: moved a
// note, or made a folder, which no index notices while it is empty.
func (l *Learner) catchUp(ctx context.Context) error {
	if done := l.correcting.Load(); done != nil {
		select {
		case <-*done:
		case <-time.After(correctionPatience):
			l.correcting.CompareAndSwap(done, nil)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if l.listed.wait() > 0 {
		return nil
	}
	started := time.Now()
	destinations, err := l.options.Vault.Destinations()
	l.listed.rest(started)
	if err != nil || digestFolders(destinations) == l.current.Load().Tally.Folders {
		return err
	}
	return l.update(ctx, (*census).urgent, nil)
}

// embedding returns the drop's, or nil if the classifier cannot use one.
func (l *Learner) embedding(ctx context.Context, current *calibration, in classify.Input) ([]float32, error) {
	if l.options.Embeddings == nil || !current.judge.Embedded() {
		return nil, nil
	}
	embedder, err := l.options.Model.EmbedIdentity(ctx)
	if err != nil {
		return nil, err
	}
	if embedder != current.Embedder {
		l.behind.Store(true)
		return nil, nil
	}
	embedding, err := l.options.Embeddings.Embed(ctx, in.Subject, in.Body)
	if errors.Is(err, llm.ErrWouldEvict) {
		return nil, nil
	}
	return embedding, err
}

// publish puts a training in force, or with nil recalibrates the current one,
// for the model of that identity, or with "" for the same model as before.
func (l *Learner) publish(t *training, model string) error {
	l.publishing.Lock()
	defer l.publishing.Unlock()
	var next calibration
	if current := l.current.Load(); current != nil {
		next = *current
	}
	if t != nil {
		next.training = *t
	}
	if model != "" {
		next.model = model
	}
	cfg := l.options.Config
	next.judge = next.Classifier.Calibrate(cfg.MaxWrong, readOpinions(opinionsFile(cfg.CacheDir(), next.model)))
	l.current.Store(&next)
	if cfg.UsesModel() && next.model == "" {
		return nil // the last summary knows more than this one could
	}
	return Summary{next.judge.Summary(cfg.UsesModel()), cfg.Model, cfg.MaxWrong}.save(cfg)
}
