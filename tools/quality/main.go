// Command quality measures filing on any collection of notes whose folders are
// known, and prints the table of share filed against share wrong.
//
//	go run ./tools/quality -decisions decisions.jsonl lessons.jsonl
//	go run ./tools/quality -model TAG -embed-model TAG -cases five-splits ~/notes
//
// The model's answers and the embeddings are cached by content, so the splits
// share them and an interrupted run resumes where it stopped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/tools/internal/notes"
)

type options struct {
	config           config.Config
	notes, decisions string
	cases            string
	smallVaults      int
	sample           float64
	fresh            bool
}

func main() {
	o := options{config: config.Default()}
	flag.StringVar(&o.decisions, "decisions", "", "JSON lines of project decisions, for the scope cases")
	flag.StringVar(&o.cases, "cases", "", "run only the cases that match this `regexp`")
	flag.IntVar(&o.smallVaults, "small-vaults", 20, "how many small vaults to draw")
	flag.Float64Var(&o.sample, "sample", 1, "the share of the notes to test on and to show the model")
	flag.BoolVar(&o.fresh, "fresh", false, "use the model uncalibrated, as just after installing")
	flag.Float64Var(&o.config.MaxWrong, "max-wrong", o.config.MaxWrong, "the dial")
	flag.StringVar(&o.config.Model, "model", config.Builtin, "the Ollama model")
	flag.StringVar(&o.config.EmbedModel, "embed-model", "", "the Ollama embedding model")
	flag.StringVar(&o.config.OllamaHost, "host", "http://127.0.0.1:11434", "the Ollama server")
	flag.StringVar(&o.config.DataDir, "cache", filepath.Join("build", "quality"), "where answers and embeddings are kept")
	flag.Parse()
	o.notes = flag.Arg(0)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "quality:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.notes == "" {
		return errors.New("name a folder of notes, or a file of JSON lines with folder, subject and body")
	}
	selected, err := regexp.Compile(o.cases)
	if err != nil {
		return err
	}
	m := material{dial: o.config.MaxWrong, smallVaults: o.smallVaults}
	if m.lessons, err = notes.Read(o.notes); err != nil {
		return err
	}
	if len(m.lessons) < evaluate.FoldCount {
		return fmt.Errorf("%s holds %d notes in folders; at least %d are needed", o.notes, len(m.lessons), evaluate.FoldCount)
	}
	if o.decisions != "" {
		if m.decisions, err = notes.Read(o.decisions); err != nil {
			return err
		}
	}
	b, err := newBench(ctx, o)
	if err != nil {
		return err
	}
	fmt.Print("| Case | Drops | First choice right | Filed unattended | Of those, wrong |\n|---|---|---|---|---|\n")
	for _, c := range testCases {
		if !selected.MatchString(c.name) {
			continue
		}
		results, err := b.measure(ctx, c.splits(m))
		if err != nil {
			return err
		}
		if t := c.tally(results); len(results) > 0 {
			fmt.Printf("| %s | %d | %.1f%% | %s | %s |\n", c.name, len(results), 100*t.FirstChoice.Share, t.Filed, t.Wrong)
		}
	}
	return nil
}

// bench holds the models that every case is measured with.
type bench struct {
	dial       float64
	evidence   evaluate.Evidence
	embeddings *embed.Store
}

func newBench(ctx context.Context, o options) (bench, error) {
	client, err := llm.New(o.config)
	if err != nil {
		return bench{}, err
	}
	b := bench{dial: o.config.MaxWrong, embeddings: embed.Open(o.config, client)}
	b.evidence = evaluate.Evidence{Embeddings: client.Embeds(), Fresh: o.fresh, Skip: 1 - o.sample}
	if client.Judges() {
		b.evidence.Advisor, err = learn.NewAdvisor(ctx, client, o.config.CacheDir())
	}
	return b, err
}

func (b bench) measure(ctx context.Context, splits []evaluate.Split) ([]evaluate.Result, error) {
	var pooled []evaluate.Result
	for _, split := range splits {
		yardsticks, err := b.embed(ctx, split)
		if err != nil {
			return nil, err
		}
		trained, err := split.Learn(ctx, yardsticks)
		if err != nil {
			return nil, err
		}
		results, err := trained.Try(ctx, b.dial, b.evidence)
		if err != nil {
			return nil, err
		}
		pooled = append(pooled, results...)
	}
	return pooled, nil
}

// embed gives the split's folders and notes their embeddings, and returns the yardsticks.
func (b bench) embed(ctx context.Context, split evaluate.Split) ([][]float32, error) {
	if b.embeddings == nil {
		return nil, nil
	}
	for _, examples := range [][]classify.Example{split.Train, split.Test} {
		if err := learn.EmbedLessons(ctx, b.embeddings, examples, func(int, int) {}); err != nil {
			return nil, err
		}
	}
	return learn.EmbedTopics(ctx, b.embeddings, split.Folders)
}
