// Package daemoncli is the command line of vaultd.
package daemoncli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/daemon"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/service"
)

type modes struct{ once, drain, calibrate, dryRun, takeOver bool }

// Vaultd runs vaultd and returns its exit code.
func Vaultd() int { return console.Execute(context.Background(), NewVaultd()) }

// NewVaultd returns the tree of commands.
func NewVaultd() *cobra.Command {
	root, e := console.NewRoot("vaultd")
	var m modes
	root.Short = "File dropped lessons in an Obsidian vault"
	root.Example = "  vaultd\n  vaultd --once\n  vaultd service install"
	root.Args = cobra.NoArgs
	root.RunE = func(*cobra.Command, []string) error {
		if m.dryRun {
			return listPending(e)
		}
		return service.Run(func(ctx context.Context) error { return m.run(ctx, e) })
	}
	flags := root.Flags()
	flags.BoolVar(&m.once, "once", false, "handle what is pending, then exit; fail if something blocks the queue")
	flags.BoolVar(&m.drain, "drain", false, "link notes and update the graphs now, then exit")
	flags.BoolVar(&m.calibrate, "calibrate", false, "like --drain, and measure the model on the vault now instead of in idle time")
	flags.BoolVar(&m.dryRun, "dry-run", false, "only list what is pending")
	flags.BoolVar(&m.takeOver, "take-over", false, "consume an outbox that another machine has been consuming")
	root.AddCommand(newService(e))
	return root
}

func (m modes) run(ctx context.Context, e *console.Env) error {
	options := daemon.Options{Flags: e.Flags, TakeOver: m.takeOver, Progress: console.Progress}
	drains := m.drain || m.calibrate
	// A service's output is a log, and fates are made of the drops' words.
	if m.once || console.IsTerminal(os.Stdout) {
		options.OnFate = func(line app.LogLine) { _ = e.Report(line, func(w io.Writer) { fmt.Fprintln(w, line) }) }
	}
	if !m.once && !drains {
		options.Verbose = true
		return daemon.Serve(ctx, options)
	}
	if m.once {
		if err := daemon.Once(ctx, options); err != nil || !drains {
			return err
		}
	}
	report, err := daemon.Drain(ctx, options, m.calibrate)
	if report.Holds == nil && err != nil {
		return err
	}
	return errors.Join(e.Report(report, func(w io.Writer) { fmt.Fprint(w, report) }), err)
}

func listPending(e *console.Env) error {
	a, err := app.Open(e.Flags)
	if err != nil {
		return err
	}
	inbox, err := a.Outbox.Scan()
	if err != nil {
		return err
	}
	status, err := a.Status()
	if err != nil {
		return err
	}
	files := make([]string, len(inbox.Items))
	for i, item := range inbox.Items {
		files[i] = drop.Redact(item.Path)
	}
	return e.Report(struct {
		Pending  []string      `json:"pending"`
		InFlight []queue.Claim `json:"in_flight"`
		Held     []queue.Hold  `json:"held"`
		Deferred app.Deferred  `json:"deferred"`
	}{files, status.InFlight, status.Held, status.Deferred}, func(w io.Writer) {
		for _, claim := range status.InFlight {
			fmt.Fprintf(w, "in flight  %s\n", claim.File)
		}
		for i, file := range files {
			fmt.Fprintf(w, "pending    %s (for %s)\n", file, time.Since(inbox.Items[i].Modified).Round(time.Second))
		}
		for _, hold := range status.Held {
			fmt.Fprintf(w, "held       %s: %s\n", hold.File, hold.Reason)
		}
		fmt.Fprintf(w, "%d pending, %d to link, %d to graph. Nothing was changed.\n", len(files), status.Deferred.Consolidate, status.Deferred.Graphify)
	})
}
