// Recall measures search, link candidates, recall on failure and the detection
// of duplicates on any notes: a folder of Markdown files, or JSON lines with
// the keys folder, name, subject and body. It works on temporary copies.
//
//	go run ./tools/recall [flags] NOTES
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	var b bench
	only := flag.String("only", "search,candidates,failures,duplicates", "the measurements to make")
	flag.StringVar(&b.embedModel, "embed-model", "", "also measure with this embedding model, at $OLLAMA_HOST")
	flag.StringVar(&b.cache, "cache", "", "a `folder` that keeps embeddings between runs")
	flag.StringVar(&b.queries, "queries", "", "a `file` of JSON lines {text, name}: queries and the note that each should find")
	flag.StringVar(&b.failures, "failures", "", "a `file` of JSON lines {text, name}: tools' outputs, without a name if no note applies")
	flag.BoolVar(&b.verbose, "v", false, "list the mistakes")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: recall [flags] NOTES")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := b.run(context.Background(), flag.Arg(0), strings.Split(*only, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "recall:", err)
		os.Exit(1)
	}
}

// bench holds the notes and the options.
type bench struct {
	notes                                []note
	embedModel, cache, queries, failures string
	verbose                              bool
}

func (b *bench) run(ctx context.Context, source string, only []string) (err error) {
	if b.notes, err = readNotes(source); err != nil {
		return err
	}
	fmt.Printf("%d notes\n", len(b.notes))
	for _, m := range []struct {
		name    string
		measure func(context.Context) error
	}{{"search", b.search}, {"candidates", b.candidates}, {"failures", b.recall}, {"duplicates", b.duplicates}} {
		if slices.Contains(only, m.name) {
			if err := m.measure(ctx); err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
		}
	}
	return nil
}

// mean is a running average.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(x float64) { m.sum, m.n = m.sum+x, m.n+1 }

func (m *mean) count(success bool) {
	if m.n++; success {
		m.sum++
	}
}

func (m mean) print(label string) {
	if m.n > 0 {
		fmt.Printf("%-72s %.3f  (n=%d)\n", label, m.sum/float64(m.n), m.n)
	}
}

func (b *bench) mistake(format string, args ...any) {
	if b.verbose {
		fmt.Printf("  "+format+"\n", args...)
	}
}
