package learn

import (
	"context"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/embed"
)

// EmbedTopics gives the folders their embeddings and returns those of
// classify.Yardsticks, calling the model for any that are not cached.
func EmbedTopics(ctx context.Context, store *embed.Store, folders []classify.Folder) (yardsticks [][]float32, err error) {
	for i, f := range folders {
		if folders[i].Embedding, err = store.Embed(ctx, classify.Topic(f.Name), f.Gloss); err != nil {
			return nil, err
		}
	}
	yardsticks = make([][]float32, len(classify.Yardsticks))
	for i, name := range classify.Yardsticks {
		if yardsticks[i], err = store.Embed(ctx, classify.Topic(name), ""); err != nil {
			return nil, err
		}
	}
	return yardsticks, nil
}

// EmbedLessons does the same for the lessons among the examples.
func EmbedLessons(ctx context.Context, store *embed.Store, examples []classify.Example, progress func(done, total int)) (err error) {
	for i, e := range examples {
		if e.Folder != "" {
			if examples[i].Embedding, err = store.Embed(ctx, e.Subject, e.Body); err != nil {
				return err
			}
		}
		progress(i+1, len(examples))
	}
	return nil
}
