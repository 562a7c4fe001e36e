// Command bench runs vaultd beside a restatement of the protocol of the Python
// daemon that it replaces, on the same model and the same drops.
//
//	go run ./tools/bench -bin bin -notes ~/notes -model TAG
//
// Four fifths of the notes make a scratch vault, and the drops come from the
// rest. The two take turns drop by drop, so a busy machine slows both alike.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/tools/internal/notes"
)

type options struct {
	bin, notes, model, host string
	drops                   int
	seed                    uint64
	alone                   bool
}

// filer is one of the two contenders.
type filer interface {
	file(ctx context.Context, drop classify.Example) (filing, error)
}

func main() {
	var o options
	flag.StringVar(&o.bin, "bin", "bin", "the folder that holds vaultd and vaultctl")
	flag.StringVar(&o.notes, "notes", "", "a folder of notes in subfolders, or JSON lines with folder, subject and body")
	flag.StringVar(&o.model, "model", "", "the Ollama model")
	flag.StringVar(&o.host, "host", os.Getenv("OLLAMA_HOST"), "the Ollama server")
	flag.IntVar(&o.drops, "drops", 15, "how many drops to file")
	flag.Uint64Var(&o.seed, "seed", 1, "picks the drops")
	flag.BoolVar(&o.alone, "alone", false, "leave the reference out")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.notes == "" || o.model == "" || o.drops < 1 {
		return errors.New("give -notes and -model, and at least one drop")
	}
	lessons, err := notes.Read(o.notes)
	if err != nil {
		return err
	}
	splits := evaluate.Folds(notes.Folders(lessons), lessons, evaluate.FoldCount)
	if len(splits) < evaluate.FoldCount {
		return fmt.Errorf("%s holds too few notes in folders", o.notes)
	}
	split := splits[0]
	rand.New(rand.NewPCG(o.seed, 0)).Shuffle(len(split.Test), func(i, j int) { split.Test[i], split.Test[j] = split.Test[j], split.Test[i] })
	drops := split.Test[:min(len(split.Test), o.drops)]

	daemon, err := startDaemon(ctx, o, split)
	if err != nil {
		return err
	}
	defer daemon.stop()
	filers, scores := []filer{daemon}, []score{{name: "vaultd"}}
	if !o.alone && o.model != config.Builtin {
		baseline, err := newReference(o, split.Folders)
		if err != nil {
			return err
		}
		filers, scores = append(filers, baseline), append(scores, score{name: "Reference's protocol"})
	}
	for n, drop := range drops {
		for i, f := range filers {
			result, err := f.file(ctx, drop)
			if err != nil {
				return fmt.Errorf("%s: %w", scores[i].name, err)
			}
			scores[i].add(drop, result)
			fmt.Fprintf(os.Stderr, "%d/%d %s: %.1f s, %d tokens written, %s -> %s\n",
				n+1, len(drops), scores[i].name, result.Seconds, result.OutputTokens, drop.Folder, cmp.Or(result.folder, "parked"))
		}
	}
	fmt.Printf("%d drops into a vault of %d notes in %d folders, on %s.\n\n", len(drops), len(split.Train), len(split.Folders), o.model)
	printScores(scores)
	return nil
}
