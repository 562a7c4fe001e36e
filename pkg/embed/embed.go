// Package embed caches the embeddings of notes and drops by their content, and
// finds those nearest to a query.
package embed

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/plain"
)

// maxCharacters is about what small embedding models read before they cut.
const maxCharacters = 2000

// Model turns texts into vectors. An *llm.Client is one.
type Model interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	// EmbedIdentity changes whenever the vectors would.
	EmbedIdentity(ctx context.Context) (string, error)
}

// Store holds the vectors of one embedding model. It is safe for concurrent
// use, and keeps no file open.
type Store struct {
	model Model

	mu    sync.Mutex
	table table

	filling sync.Mutex
	backlog backlog
}

// Open returns the vault's store, or nil if no embedding model is configured.
// The cache is read when first needed.
func Open(cfg config.Config, model Model) *Store {
	if cfg.EmbedModel == "" {
		return nil
	}
	return &Store{model: model, table: table{path: filepath.Join(cfg.CacheDir(), "embeddings"), tag: cfg.EmbedModel}}
}

// Vector returns the cached vector, of length 1, of the text that has an
// index.Hash. It is nil if there is none, and never calls the model.
func (s *Store) Vector(hash string) []float32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.table.find(hash).vector()
}

// Embed returns the vector of a drop or a note, from the cache or the model.
func (s *Store) Embed(ctx context.Context, subject, body string) ([]float32, error) {
	hash := index.Hash(subject, body)
	if vector := s.Vector(hash); vector != nil {
		return vector, nil
	}
	if err := s.add(ctx, []index.Note{{Title: subject, Body: body, Hash: hash}}); err != nil {
		return nil, err
	}
	return s.Vector(hash), nil
}

var errUneven = errors.New("the embedding model returned vectors of no length or of several; choose another with: vaultctl init --embed-model TAG")

func (s *Store) add(ctx context.Context, notes []index.Note) error {
	identity, err := s.model.EmbedIdentity(ctx)
	if err != nil {
		return err
	}
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = excerpt(note.Title + "\n" + note.Body)
	}
	vectors, err := s.model.Embed(ctx, texts)
	if err != nil {
		return err
	}
	records := make([]record, len(notes))
	for i, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return errUneven
		}
		records[i] = newRecord(notes[i].Hash, vector)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.table.append(header{Tag: s.table.tag, Identity: identity, Dimensions: len(vectors[0])}, records)
}

func excerpt(text string) string { return plain.Clip(strings.TrimSpace(text), maxCharacters) }
