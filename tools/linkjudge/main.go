// Linkjudge measures how vaultd tells related notes from unrelated ones, on any
// folder of linked notes with one subfolder per topic.
//
// The links that the notes' authors made are cut out, labels included, and
// those pairs are set against random unlinked pairs from one folder.
//
//	go run ./tools/linkjudge -model smollm2:1.7b -pairs 25 ~/notes
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/llm"
)

func main() {
	model := flag.String("model", config.Builtin, "the Ollama model to measure, at $OLLAMA_HOST")
	pairs := flag.Int("pairs", 25, "how many pairs of each kind the model judges")
	seed := flag.Uint64("seed", 1, "the seed of the sample")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || *pairs < 1 {
		log.Fatal("usage: linkjudge [-model TAG] [-pairs N] [-seed N] FOLDER")
	}
	if err := run(context.Background(), flag.Arg(0), *model, *pairs, rand.New(rand.NewPCG(*seed, 0))); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder, model string, pairs int, random *rand.Rand) error {
	scratch, err := os.MkdirTemp("", "linkjudge")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s, err := newSample(ctx, folder, scratch, model, random)
	if err != nil {
		return err
	}
	defer s.index.Close()

	fmt.Printf("%-36s %18s %18s %6s\n", "", "authors' pairs", "random pairs", "AUC")
	similarity := func(p pair) (float64, error) { return proposalScore(ctx, s.index, p) }
	if err := compare("proposed by similarity", s.linked, s.unlinked, similarity, math.SmallestNonzeroFloat64); err != nil {
		return err
	}
	if !s.config.UsesModel() {
		return nil
	}
	return measureModel(ctx, s, min(pairs, len(s.linked), len(s.unlinked)))
}

func measureModel(ctx context.Context, s *sample, pairs int) error {
	client, err := llm.New(s.config)
	if err != nil {
		return err
	}
	aptitude, err := drain.Probe(ctx, client)
	if err != nil {
		return err
	}
	started := time.Now()
	judge := func(p pair) (float64, error) { return drain.Judge(ctx, client, s.lessons[p.from], s.lessons[p.to]) }
	if err := compare("accepted by "+s.config.Model, s.linked[:pairs], s.unlinked[:pairs], judge, drain.AcceptAt); err != nil {
		return err
	}
	fmt.Printf("\n%.1f s a pair. In the probe it %s; trusted: %t.\n", time.Since(started).Seconds()/float64(2*pairs), aptitude, aptitude.Trusted())
	return nil
}

// proposalScore is the similarity of a pair, or 0 if it would not be proposed.
func proposalScore(ctx context.Context, ix *index.Index, p pair) (float64, error) {
	neighbours, err := ix.Similar(ctx, p.from, drain.MaxLinks)
	neighbours = drain.Proposable(neighbours)
	if i := slices.IndexFunc(neighbours, func(n index.Neighbour) bool { return n.Path == p.to }); i >= 0 {
		return neighbours[i].Score, err
	}
	return 0, err
}

// compare prints how many pairs of each kind reach the threshold, and the
// chance that a linked pair outscores an unlinked one.
func compare(name string, linked, unlinked []pair, score func(pair) (float64, error), threshold float64) error {
	var scores [2][]float64
	var accepted [2]int
	for kind, pairs := range [][]pair{linked, unlinked} {
		for _, p := range pairs {
			value, err := score(p)
			if err != nil {
				return err
			}
			scores[kind] = append(scores[kind], value)
			if value >= threshold {
				accepted[kind]++
			}
		}
	}
	wins := 0.0
	for _, a := range scores[0] {
		for _, b := range scores[1] {
			wins += float64(1+cmp.Compare(a, b)) / 2
		}
	}
	fmt.Printf("%-36s %11d of %3d %11d of %3d %6.2f\n", name, accepted[0], len(linked), accepted[1], len(unlinked), wins/float64(len(linked)*len(unlinked)))
	return nil
}
