package learn

import (
	"context"
	"strings"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/embed"
)

// Embed gives the folders and the lessons among the examples their embeddings,
// calling the model for those that are not cached.
func Embed(ctx context.Context, store *embed.Store, folders []classify.Folder, examples []classify.Example, progress func(done, total int)) (err error) {
	spaces := strings.NewReplacer("/", " ", "-", " ", "_", " ")
	for i, f := range folders {
		if folders[i].Embedding, err = store.Embed(ctx, spaces.Replace(f.Name), f.Gloss); err != nil {
			return err
		}
	}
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
