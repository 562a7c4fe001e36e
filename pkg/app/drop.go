package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrDropTooLarge refuses a drop past the stated limit.
var ErrDropTooLarge = errors.New("a drop may be at most 1 MiB; split it into several lessons")

// Lesson is something to remember.
type Lesson struct {
	// Header wins over the frontmatter that Text may have.
	drop.Header
	Text []byte
	// Name is the subject of last resort: the file's name, if Text came from one.
	Name string
	// Dir is where the producer works. If it lies in a repository that is tied to a
	// project, that is the project unless another is named.
	Dir string
	// Via is the source unless another is named.
	Via string
}

// Drop queues a lesson durably, and returns its file name in raw/.
func (a *App) Drop(lesson Lesson) (string, error) {
	text, err := drop.Decode(lesson.Text)
	if err != nil {
		return "", errors.New("the lesson is not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8")
	}
	if log := vault.Log(strings.ToLower(lesson.Log)); log != "" && log.File() == "" {
		return "", fmt.Errorf("there is no %q log; use decision, review or revision", lesson.Log)
	}
	own, _ := drop.Parse(lesson.Name, []byte(text))
	subject := cmp.Or(strings.TrimSpace(lesson.Subject), own.Subject)
	switch {
	case own.Body == "":
		return "", errors.New("the lesson is empty; give its text on standard input or in a file")
	case subject == "" && own.Directive == nil:
		return "", errors.New(`the lesson has no subject; give one with --subject "..."`)
	}
	content := []byte(text)
	if own.Directive == nil {
		header := lesson.Header
		if own.Subject == lesson.Name {
			header.Subject = subject
		}
		if own.Project == "" && lesson.Dir != "" {
			header.Project = cmp.Or(header.Project, a.ProjectAt(lesson.Dir))
		}
		if own.Source == "" {
			header.Source = cmp.Or(header.Source, lesson.Via)
		}
		content = drop.Format(header, text)
	}
	if len(content) > queue.MaxDropSize {
		return "", ErrDropTooLarge
	}
	return a.Outbox.Submit(vault.Slug(drop.Redact(subject)), content)
}

// Receipts reports the fates of drops queued after it was made.
type Receipts struct {
	app   *App
	tail  *journal.Tail
	fates map[string]journal.Fate
}

// Receipts starts following the journal. Call it before Drop.
func (a *App) Receipts() (*Receipts, error) {
	tail, err := journal.Follow(durable.OS, a.Config.JournalDir())
	return &Receipts{app: a, tail: tail, fates: map[string]journal.Fate{}}, err
}

// Wait returns the fate of the drop of that name. It gives up, leaving the drop
// queued, when no daemon runs or the queue stays blocked.
func (r *Receipts) Wait(ctx context.Context, name string) (journal.Fate, error) {
	const grace = 3 * time.Second // for a daemon that is starting or about to retry
	hopeful := time.Now()
	for pause := time.Millisecond; ; pause = min(pause+pause/8, 100*time.Millisecond) {
		fates, err := r.tail.Next()
		if err != nil {
			return journal.Fate{}, err
		}
		for _, fate := range fates {
			r.fates[fate.File] = fate
		}
		if fate, ok := r.fates[name]; ok {
			return fate, nil
		}
		if obstacle := r.obstacle(name); obstacle == "" {
			hopeful = time.Now()
		} else if time.Since(hopeful) > grace {
			return journal.Fate{}, fmt.Errorf("%s is queued and safe, but waits: %s", name, obstacle)
		}
		select {
		case <-ctx.Done():
			return journal.Fate{}, fmt.Errorf("%s is queued and safe, but not filed yet: %w", name, ctx.Err())
		case <-time.After(pause):
		}
	}
}

func (r *Receipts) obstacle(name string) string {
	if !r.app.Running() {
		return "no daemon is running; start it with: vaultd"
	}
	if r.app.Paused() {
		return ErrPaused.Error()
	}
	bulletin := r.app.Bulletin()
	for _, hold := range bulletin.Held {
		if hold.File == queue.RawDir+"/"+name {
			return hold.Reason
		}
	}
	return bulletin.Blocked
}
