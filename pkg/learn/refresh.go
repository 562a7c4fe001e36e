package learn

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
)

const (
	// quickLessons is the most lessons that are learnt in a second or two.
	quickLessons = 3000
	// quickEmbeddings is the most that training makes rather than leave for idle time.
	quickEmbeddings = 64
	// A machine's filings are learnt once they are one in growthStep of the notes.
	growthStep = 20
	// restFactor is how much longer recurring work rests than it ran.
	restFactor = 15
)

// pace keeps recurring work to a small share of the time.
type pace struct{ next time.Time }

func (p *pace) rest(started time.Time) { p.next = time.Now().Add(restFactor * time.Since(started)) }
func (p *pace) wait() time.Duration    { return time.Until(p.next) }

// urgent reports whether a person has changed the folders or corrected a filing since t.
func (c *census) urgent(t training) bool {
	return t.Classifier == nil || c.Folders != t.Tally.Folders || c.Corrections != t.Tally.Corrections
}

// due reports whether the vault has changed enough since t to learn it again.
func (c *census) due(t training) bool {
	filed := max(c.Filed-t.Tally.Filed, t.Tally.Filed-c.Filed)
	return c.urgent(t) || c.Written != t.Tally.Written || filed*growthStep > c.Notes || c.embedder != "" && c.embedder != t.Embedder
}

// Ready loads the saved training. It trains first if there is none, if a person
// has corrected something meanwhile, or if that is both due and quick.
// progress may be nil.
func (l *Learner) Ready(ctx context.Context, progress func(done, total int)) error {
	var model string
	if l.options.Model.Judges() {
		// If Ollama is down, Judge finds out which model it is later.
		model, _ = l.options.Model.Identity(ctx)
	}
	if saved := load(l.options.Config); saved.Classifier != nil {
		if err := l.publish(&saved, model); err != nil {
			return err
		}
	} else {
		l.current.Store(&calibration{model: model})
	}
	return l.update(ctx, func(c *census, t training) bool {
		return c.urgent(t) || c.due(t) && len(c.lessons) <= quickLessons
	}, progress)
}

// Refresh learns what has changed in the index: a person's correction at once,
// anything else only after a rest, or when Gather next runs. Calls in quick
// succession are spaced out, so a backlog does not count the vault per drop.
func (l *Learner) Refresh(ctx context.Context) error {
	if err := l.lock(ctx); err != nil {
		return err
	}
	wait, unchanged := min(l.counted.wait(), correctionPatience), l.generation == l.options.Index.Generation()
	l.unlock()
	// Embeddings arrive without any change to the index.
	if unchanged && (l.options.Embeddings == nil || l.current.Load().Embedder != "") {
		return nil
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		return ctx.Err()
	}
	return l.update(ctx, func(c *census, t training) bool {
		return c.urgent(t) || c.due(t) && l.tired.wait() <= 0
	}, nil)
}

func (l *Learner) lock(ctx context.Context) error {
	select {
	case l.training <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Learner) unlock() { <-l.training }

// update takes a census, and trains on it if it is worthwhile.
func (l *Learner) update(ctx context.Context, worthwhile func(*census, training) bool, progress func(done, total int)) error {
	if err := l.lock(ctx); err != nil {
		return err
	}
	defer l.unlock()
	last, started, generation := l.current.Load().training, time.Now(), l.options.Index.Generation()
	c, err := l.options.takeCensus(ctx, last.Placements)
	if err != nil {
		return err
	}
	l.counted.rest(started)
	c.embedder = l.options.usableEmbedder(ctx, c)
	l.behind.Store(c.due(last))
	if !worthwhile(c, last) {
		l.generation = generation
		return nil
	}
	if c.urgent(last) {
		done := make(chan struct{})
		defer close(done)
		l.correcting.Store(&done)
	}
	next, err := l.options.train(ctx, c, progress)
	if err != nil {
		return err
	}
	l.tired.rest(started)
	l.behind.Store(false)
	l.generation = generation
	defer debug.FreeOSMemory() // training needs many times what judging does
	if err := l.publish(&next, ""); err != nil {
		return err
	}
	return next.save(l.options.Config)
}

// usableEmbedder identifies the embedding model if it is there and enough of
// the census is embedded, or soon can be. Otherwise the words alone are learnt.
func (o Options) usableEmbedder(ctx context.Context, c *census) string {
	if o.Embeddings == nil {
		return ""
	}
	missing := 0
	for _, note := range c.lessons {
		if o.Embeddings.Vector(note.Hash) == nil {
			missing++
		}
	}
	c.fewMissing = missing <= quickEmbeddings
	if !c.fewMissing && !classify.EnoughEmbedded(len(c.lessons)-missing, len(c.lessons)) {
		return ""
	}
	identity, _ := o.Model.EmbedIdentity(ctx)
	return identity
}

func (o Options) train(ctx context.Context, c *census, progress func(done, total int)) (training, error) {
	if progress == nil {
		progress = func(int, int) {}
	}
	var yardsticks [][]float32
	if c.embedder != "" {
		yardsticks, _ = EmbedTopics(ctx, o.Embeddings, c.folders) // nil on failure: the words alone are learnt
	}
	// Reading the notes takes about as long as learning from them.
	notes, read := len(c.lessons)+len(c.entries), 0
	trainer := classify.NewTrainer(c.folders, yardsticks)
	err := o.read(ctx, c, func(e classify.Example) {
		if yardsticks != nil && c.fewMissing && e.Folder != "" && e.Embedding == nil {
			e.Embedding, _ = o.Embeddings.Embed(ctx, e.Subject, e.Body) // nil on failure, like any missing one
		}
		trainer.Add(e)
		read++
		progress(read, 2*notes)
	})
	if err != nil {
		return training{}, err
	}
	classifier, err := trainer.Train(ctx, func(done, total int) { progress(notes+notes*done/total, 2*notes) })
	if err != nil {
		return training{}, err
	}
	t := training{Classifier: classifier, Tally: c.tally, Placements: c.placements}
	if classifier.Embedded() {
		t.Embedder = c.embedder
	}
	return t, nil
}
