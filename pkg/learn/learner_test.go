package learn_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/classify/classifytest"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index/indextest"
	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
)

// fixture is an indexed vault of made-up notes. Any drop id marks a machine's filing.
type fixture struct {
	*indextest.Vault
	topics *classifytest.Topics
	notes  []classify.Example
	client *llm.Client
	tb     testing.TB
}

func newFixture(tb testing.TB, folders, each int, overlap float64) *fixture {
	f := &fixture{topics: classifytest.New(1, folders), tb: tb}
	f.topics.Overlap = overlap
	f.notes = f.topics.Notes(each)
	files := map[string]string{}
	for i, note := range f.notes {
		files[pathOf(note, i)] = content(note, "")
	}
	f.Vault = indextest.New(tb, files)
	f.Config.Model = config.Builtin
	return f
}

func pathOf(note classify.Example, i int) string { return fmt.Sprintf("%s/%d.md", note.Folder, i) }

func content(note classify.Example, properties string) string {
	return fmt.Sprintf("---\ntype: lesson\n%s\n---\n# %s\n\n%s\n", properties, note.Subject, note.Body)
}

func (f *fixture) useModels(embedModel string) *llmtest.Server {
	server := llmtest.New()
	f.tb.Cleanup(server.Close)
	f.Config.Model, f.Config.EmbedModel, f.Config.OllamaHost = llmtest.Model, embedModel, server.URL
	var err error
	f.client, err = llm.New(f.Config)
	f.Must(err)
	return server
}

// start opens a learner as a new process would, and reports whether it trained.
func (f *fixture) start() (l *learn.Learner, trained bool) {
	f.Sync()
	l = learn.Open(learn.Options{
		Config: f.Config, Vault: f.Vault.Vault, Index: f.Index, Model: f.client, Embeddings: embed.Open(f.Config, f.client),
		Reviewed: func() (map[string]bool, error) { return nil, nil },
	})
	f.Must(l.Ready(f.tb.Context(), func(int, int) { trained = true }))
	return l, trained
}

func (f *fixture) judge(l *learn.Learner, drop classify.Example) classify.Judgement {
	verdict, err := l.Judge(f.tb.Context(), drop.Input(), f.client.Read(drop.Subject, drop.Body))
	f.Must(err)
	return verdict
}

func (f *fixture) gather(l *learn.Learner) {
	for more := true; more; {
		var err error
		more, err = l.Gather(f.tb.Context())
		f.Must(err)
	}
}

func (f *fixture) summary() learn.Summary {
	s, err := learn.ReadSummary(f.Config)
	f.Must(err)
	return s
}

func TestTrainingIsSavedAndADamagedOneIsRedone(t *testing.T) {
	f := newFixture(t, 4, 8, 0)
	if _, trained := f.start(); !trained {
		t.Fatal("the first start did not train")
	}
	l, trained := f.start()
	if drop := f.topics.Note(2); trained || f.judge(l, drop).Folders[0].Folder != drop.Folder {
		t.Fatalf("the second start did not use the first one's result; trained: %v", trained)
	}
	files, _ := filepath.Glob(filepath.Join(f.Config.CacheDir(), "*.gob"))
	saved, err := os.ReadFile(files[0])
	saved[len(saved)/2]++
	f.Must(errors.Join(err, os.WriteFile(files[0], saved, 0o600)))
	if _, trained := f.start(); !trained {
		t.Error("a damaged training was used")
	}
}

func TestAMovedNoteChangesHowItsLikeIsFiled(t *testing.T) {
	for _, running := range []bool{true, false} {
		f := newFixture(t, 4, 10, 0)
		l, _ := f.start()
		like := f.notes[0]
		like.Body = like.Body[:len(like.Body)*2/3]
		before := f.judge(l, like)

		target := f.topics.Folders[3].Path
		f.Move(pathOf(like, 0), target+"/moved.md")
		if running {
			f.Sync()
			f.Must(l.Refresh(t.Context()))
		} else {
			l, _ = f.start()
		}
		if after := f.judge(l, like); before.Folders[0].Folder != like.Folder || after.Folders[0].Folder != target {
			t.Errorf("running %v: before %+v, after %+v", running, before, after)
		}
		if other := f.topics.Note(0); f.judge(l, other).Folders[0].Folder != other.Folder {
			t.Errorf("running %v: the whole folder followed the note", running)
		}
	}
}

func TestARenamedFolderIsNoCorrection(t *testing.T) {
	f := newFixture(t, 4, 10, 0)
	f.start()
	before := f.summary()
	f.Move(f.topics.Folders[3].Path, "Resources/shelf999")
	f.start()
	if after := f.summary(); after.Trials != before.Trials {
		t.Errorf("%d trials became %d", before.Trials, after.Trials)
	}
}

func TestANewEmptyFolderIsUsedAtOnce(t *testing.T) {
	f := newFixture(t, 4, 10, 0)
	l, _ := f.start()
	f.Must(os.Mkdir(f.Abs("Resources/docker"), 0o700))
	verdict := f.judge(l, classify.Example{Subject: "Docker keeps stopped containers", Body: "Prune them with `docker container prune`, or Docker fills the disk."})
	if !verdict.Sure || verdict.Folders[0].Folder != "Resources/docker" {
		t.Errorf("got %+v", verdict)
	}
}

func TestFilingsAreLearntInBatchesAndNeverTested(t *testing.T) {
	f := newFixture(t, 4, 15, 0)
	l, _ := f.start()
	first := f.summary()
	file := func(from, to int) learn.Summary {
		for i := from; i < to; i++ {
			note := f.topics.Note(i % 4)
			f.Write(pathOf(note, 1000+i), content(note, fmt.Sprintf("vaultd_id: id%d", i)))
		}
		f.Sync()
		f.Must(l.Refresh(t.Context()))
		f.gather(l)
		return f.summary()
	}
	if got := file(0, 1); got != first {
		t.Errorf("one filing was worth a training: %+v", got)
	}
	if got := file(1, 10); got.Notes != first.Notes+10 || got.Trials != first.Trials {
		t.Errorf("before %+v, after %+v", first, got)
	}
}

func TestPropertiesThatNameTheFolderAreNotLearnt(t *testing.T) {
	f := newFixture(t, 4, 10, 0.5)
	f.start()
	plain := f.summary()
	for i, note := range f.notes {
		name := strings.TrimPrefix(note.Folder, "Resources/")
		f.Write(pathOf(note, i), content(note, fmt.Sprintf("domaine: %s\ntags: [%s]", name, name))+"\n## Voir aussi\n\n- [["+name+"]]\n")
	}
	f.Config.DataDir = t.TempDir()
	if f.start(); f.summary() != plain {
		t.Errorf("%+v became %+v", plain, f.summary())
	}
}

func TestOpinionsAreRememberedUntilTheModelChanges(t *testing.T) {
	f := newFixture(t, 4, 4, 0.8)
	server := f.useModels("")
	asked := func() int {
		before := len(server.Requests())
		l, _ := f.start()
		f.gather(l)
		return len(server.Requests()) - before
	}
	first := asked()
	if again := asked(); first == 0 || again != 0 || f.summary().ModelTrials == 0 {
		t.Fatalf("asked %d, then %d: %+v", first, again, f.summary())
	}
	server.Set(func(s *llmtest.State) { s.Installed[0].Digest = "pulled again" })
	if got := asked(); got != first {
		t.Errorf("a new model was asked %d questions, the old one %d", got, first)
	}
}

func TestADropWaitsForAModelThatIsDown(t *testing.T) {
	f := newFixture(t, 4, 5, 0)
	server := f.useModels(llmtest.EmbedModel)
	server.Set(func(s *llmtest.State) { s.Down = true })
	l, _ := f.start()
	drop := f.topics.Note(1)
	_, err := l.Judge(t.Context(), drop.Input(), f.client.Read(drop.Subject, drop.Body))
	if _, waits := errors.AsType[*llm.UnavailableError](err); !waits {
		t.Fatalf("got %v", err)
	}

	server.Set(func(s *llmtest.State) { s.Down = false })
	var busy sync.WaitGroup
	busy.Go(func() { _ = l.Refresh(t.Context()) })
	verdict := f.judge(l, drop)
	busy.Wait()
	f.gather(l)
	if verdict.Folders[0].Folder != drop.Folder || !f.summary().Embeddings {
		t.Errorf("got %+v, %+v", verdict, f.summary())
	}
}

func BenchmarkLearner(b *testing.B) {
	for _, size := range []struct{ folders, each int }{{100, 50}, {500, 100}} {
		b.Run(fmt.Sprint(size.folders*size.each, "-notes"), func(b *testing.B) {
			f := newFixture(b, size.folders, size.each, 0.2)
			b.Run("train", func(b *testing.B) {
				for b.Loop() {
					f.Config.DataDir = b.TempDir()
					f.start()
				}
			})
			f.Config.DataDir = b.TempDir()
			l, _ := f.start()
			b.Run("restart", func(b *testing.B) {
				for b.Loop() {
					f.start()
				}
			})
			b.Run("judge", func(b *testing.B) {
				for b.Loop() {
					f.judge(l, f.topics.Note(0))
				}
			})
		})
	}
}
