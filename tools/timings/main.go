// Timings times vaultd's features through the daemon, the CLI, MCP and hooks, on
// generated vaults of several sizes, and prints a Markdown table. It runs the
// programs in bin/ with the builtin model, in a scratch home.
//
//	make timings ARGS='-sizes 500,5000'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
)

func main() {
	sizes := flag.String("sizes", "500,5000,50000", "the numbers of notes; folders, history, backlog and log grow with them")
	bin := flag.String("bin", "bin", "the `folder` that holds vaultd and vaultctl")
	keep := flag.Bool("keep", false, "keep the scratch folders, for profiling")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, strings.Split(*sizes, ","), *bin, *keep)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "timings:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, sizes []string, bin string, keep bool) error {
	var results table
	for _, size := range sizes {
		notes, err := strconv.Atoi(size)
		if err != nil || notes < minNotes {
			return fmt.Errorf("the size %q is not a number from %d up", size, minNotes)
		}
		dir, err := os.MkdirTemp("", "timings")
		if err != nil {
			return err
		}
		w, err := newWorld(dir, bin, notes)
		if err == nil {
			fmt.Fprintf(os.Stderr, "%d notes in %s\n", notes, dir)
			results.begin(w.heading())
			err = w.measure(ctx, &results)
		}
		if !keep {
			err = errors.Join(err, os.RemoveAll(dir))
		}
		if err != nil {
			return err
		}
	}
	fmt.Print(results.markdown())
	return errors.Join(results.failures...)
}
