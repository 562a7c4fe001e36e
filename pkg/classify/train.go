package classify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/vaultd/vaultd/pkg/terms"
)

// maxLessonVoices bounds the lessons that scope is learnt from.
const maxLessonVoices = 600

// Folder is a destination for lessons.
type Folder struct {
	Path string
	// Name is the path below the lessons folder.
	Name  string
	Gloss string
	// Embedding is that of the name and the gloss, if there is one.
	Embedding []float32
}

// Example is a note or a log entry that is already in its place. It holds only
// what a drop would have had: tags and properties added at filing would give
// the answer away.
type Example struct {
	Subject, Body string
	// Folder is a lesson's destination. It is empty for a project's entry.
	Folder    string
	Project   string
	Origin    Origin
	Embedding []float32
}

// Input returns e as a drop.
func (e Example) Input() Input { return Input{Subject: e.Subject, Body: e.Body, Project: e.Project} }

// Key identifies a text by its content.
func (in Input) Key() string {
	sum := sha256.Sum256([]byte(in.Subject + "\n" + in.Body))
	return hex.EncodeToString(sum[:8])
}

// Trainer collects examples, keeping their terms rather than their text.
type Trainer struct {
	folders    []Folder
	yardsticks [][]float32
	numbers    map[string]int
	names      names
	stemmer    terms.Stemmer
	lessons    []lesson
	voices     []voice
	voiced     int // lessons among voices
}

// NewTrainer starts a training for a vault with these destinations. If they
// have embeddings, yardsticks holds those of Yardsticks.
func NewTrainer(folders []Folder, yardsticks [][]float32) *Trainer {
	t := &Trainer{folders: folders, yardsticks: yardsticks, numbers: map[string]int{}, names: newNames(folders)}
	for f, folder := range folders {
		t.numbers[folder.Path] = f
	}
	return t
}

// Add takes one example. Scope is learnt from the first lessons only, so they
// should come in an order unrelated to their folder.
func (t *Trainer) Add(e Example) {
	folder, isLesson := t.numbers[e.Folder]
	if !isLesson && (e.Folder != "" || e.Project == "") {
		return
	}
	text, key := parse(e.Input()), e.Input().Key()
	scope := projectEntry
	if isLesson {
		s := sample{key, folder, e.Origin, text.topicTerms(&t.stemmer).sorted()}
		t.lessons = append(t.lessons, lesson{s, t.names.find(text, &t.stemmer), e.Embedding})
		if t.voiced == maxLessonVoices {
			return
		}
		scope, t.voiced = reusable, t.voiced+1
	}
	s := sample{key, scope, e.Origin, text.voiceTerms(&t.stemmer).sorted()}
	t.voices = append(t.voices, voice{s, e.Project, cues(text, e.Project)})
}

// Train uses up the trainer. It reports progress in rounds of cross-validation.
func (t *Trainer) Train(ctx context.Context, progress func(done, total int)) (*Classifier, error) {
	slices.SortStableFunc(t.lessons, func(a, b lesson) int { return cmp.Compare(a.key, b.key) })
	slices.SortStableFunc(t.voices, func(a, b voice) int { return cmp.Compare(a.key, b.key) })
	topics, err := trainTopics(ctx, t.folders, t.yardsticks, t.names, t.lessons, progress)
	if err != nil {
		return nil, err
	}
	return newClassifier(learnt{topics, trainScopes(t.voices)}), nil
}
