package embed_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/index/indextest"
)

// letters embeds a text as its counts of x, y and z.
type letters struct {
	identity string
	texts    int
	err      error
}

func (m *letters) EmbedIdentity(context.Context) (string, error) { return m.identity, m.err }

func (m *letters) Embed(_ context.Context, texts []string) (vectors [][]float32, err error) {
	for _, text := range texts {
		m.texts++
		count := func(letter string) float32 { return float32(strings.Count(text, letter)) }
		vectors = append(vectors, []float32{count("x"), -count("y"), count("z")})
	}
	return vectors, nil
}

const notes = 20

func filled(t *testing.T) (*indextest.Vault, *letters) {
	files := map[string]string{"Diary/today.md": "private x"}
	for i := range notes {
		files[fmt.Sprintf("Resources/a/%d.md", i)] = strings.Repeat("x", i) + "yyyy"
	}
	v := indextest.New(t, files)
	v.Config.EmbedModel = "letters"
	model := &letters{}
	if got := fill(t, v, model); got != notes {
		t.Fatalf("embedded %d texts, want %d", got, notes)
	}
	return v, model
}

// fill opens the store anew, fills it, and returns how many texts that took.
func fill(t *testing.T, v *indextest.Vault, model *letters) int {
	t.Helper()
	store, before := embed.Open(v.Config, model), model.texts
	for {
		more, err := store.Fill(t.Context(), v.Index)
		if v.Must(err); !more {
			return model.texts - before
		}
	}
}

func TestVectorsAreCachedByContent(t *testing.T) {
	v, model := filled(t)
	v.Move("Resources/a", "Resources/b")
	v.Write("Resources/b/0.md", "edited z")
	v.Sync()
	if got := fill(t, v, model); got != 1 {
		t.Errorf("a move and an edit took %d texts, want 1", got)
	}
	model.err = errors.New("down")
	vector, err := embed.Open(v.Config, model).Embed(t.Context(), "3", "xxxyyyy\n")
	v.Must(err)
	if math.Abs(float64(vector[0])-0.6) > 0.01 || math.Abs(float64(vector[1])+0.8) > 0.01 {
		t.Errorf("vector = %v, want 0.6, -0.8, 0", vector)
	}
}

func TestAnotherModelStartsAfresh(t *testing.T) {
	v, model := filled(t)
	model.identity = "pulled again"
	cosines, err := embed.Open(v.Config, model).Compare(t.Context(), "x")
	if err != nil || len(cosines) > 0 {
		t.Errorf("compared with the old model's vectors: %v, %v", cosines, err)
	}
	if got := fill(t, v, model); got != notes {
		t.Errorf("embedded %d texts, want %d", got, notes)
	}
}

func TestDamageCostsOnlyTheRecordsItTouches(t *testing.T) {
	v, model := filled(t)
	file := filepath.Join(v.Config.CacheDir(), "embeddings")
	content, err := os.ReadFile(file)
	v.Must(err)
	content[len(content)/2] ^= 1
	v.Must(os.WriteFile(file, content[:len(content)-3], 0o600))
	if got := fill(t, v, model); got != 2 {
		t.Errorf("embedded %d texts again, want 2", got)
	}
	cosines, err := embed.Open(v.Config, model).Compare(t.Context(), "x")
	v.Must(err)
	if cosine := cosines[index.Hash("3", "xxxyyyy")]; len(cosines) != notes || math.Abs(cosine-0.6) > 0.01 {
		t.Errorf("%d cosines, one of them %v; want %d and 0.6", len(cosines), cosine, notes)
	}
}
