package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

type pair struct{ from, to string }

// sample is an indexed copy of the notes, without their links.
type sample struct {
	config  config.Config
	index   *index.Index
	lessons map[string]drain.Lesson
	// linked are the authors' pairs, shuffled. Each of unlinked sets the first
	// note of one of them beside a random note of its folder.
	linked, unlinked []pair
}

func newSample(ctx context.Context, folder, scratch, model string, random *rand.Rand) (*sample, error) {
	const lessons = "Lessons"
	settings := fmt.Appendf(nil, "vault = 'vault'\ndata_dir = 'data'\noutbox = 'outbox'\nmodel = %q\nlayout.lessons = %q", model, lessons)
	flags := config.Flags{Config: filepath.Join(scratch, "config.toml")}
	if err := config.Save(flags.Config, settings); err != nil {
		return nil, err
	}
	cfg, err := config.Load(flags)
	if err != nil {
		return nil, err
	}
	v := vault.New(durable.OS, cfg)
	if err := os.CopyFS(v.Abs(lessons), os.DirFS(folder)); err != nil {
		return nil, err
	}
	authored, err := cutLinks(v)
	if err != nil {
		return nil, err
	}
	s := &sample{config: cfg, lessons: map[string]drain.Lesson{}}
	if s.index, err = index.Open(cfg, v); err != nil {
		return nil, err
	}
	if _, err := s.index.Sync(ctx, nil); err != nil {
		return nil, err
	}
	for note, err := range s.index.Notes(ctx) {
		if err != nil {
			return nil, err
		}
		s.lessons[note.Path] = drain.Lesson{Title: note.Title, Body: note.Body}
	}
	if s.choosePairs(authored, random); len(s.unlinked) == 0 {
		return nil, fmt.Errorf("too few notes in the subfolders of %s link to each other", folder)
	}
	return s, nil
}

// cutLinks removes every link between two files, and returns those pairs.
func cutLinks(v *vault.Vault) ([]pair, error) {
	var paths []string
	err := v.Walk(".", func(rel string, _ fs.DirEntry) error {
		if vault.IsNote(rel) {
			paths = append(paths, rel)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	resolver := links.NewResolver(paths)
	var authored []pair
	for _, source := range paths {
		content, err := v.Read(source)
		if err != nil {
			return nil, err
		}
		var kept []byte
		at := 0
		for _, link := range links.Parse(content) {
			if target, ok := resolver.Resolve(link.Target, source); ok && target != source && link.Start >= at {
				authored = append(authored, pair{source, target})
				kept, at = append(kept, content[at:link.Start]...), link.End
			}
		}
		if err := os.WriteFile(v.Abs(source), append(kept, content[at:]...), durable.PrivateFile); err != nil {
			return nil, err
		}
	}
	return authored, nil
}

func (s *sample) choosePairs(authored []pair, random *rand.Rand) {
	folders := map[string][]string{}
	for _, p := range slices.Sorted(maps.Keys(s.lessons)) {
		folders[path.Dir(p)] = append(folders[path.Dir(p)], p)
	}
	isLinked := map[pair]bool{}
	for _, p := range authored {
		if !isLinked[p] && s.lessons[p.from].Title != "" && s.lessons[p.to].Title != "" {
			s.linked = append(s.linked, p)
		}
		isLinked[p], isLinked[pair{p.to, p.from}] = true, true
	}
	random.Shuffle(len(s.linked), func(i, j int) { s.linked[i], s.linked[j] = s.linked[j], s.linked[i] })
	for _, p := range s.linked {
		others := slices.DeleteFunc(slices.Clone(folders[path.Dir(p.from)]), func(other string) bool {
			return other == p.from || isLinked[pair{p.from, other}]
		})
		if len(others) > 0 {
			s.unlinked = append(s.unlinked, pair{p.from, others[random.IntN(len(others))]})
		}
	}
}
