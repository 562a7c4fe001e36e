package cli

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
)

const heldShown = 10

func newStatus(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Long:    "Show whether the daemon runs, what waits and what blocks.\nWith the daemon down, the oldest wait is taken from 1,000 of the waiting drops.",
		Short:   "Show whether the daemon runs, what waits and what blocks",
		Example: "  vaultctl status\n  vaultctl status --json",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(_ context.Context, a *app.App, _ []string) error {
			status, err := a.Status()
			if err != nil {
				return err
			}
			return e.Report(status, func(w io.Writer) { printStatus(w, status) })
		}),
	}
}

func printStatus(w io.Writer, s app.Status) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	row := func(label, format string, args ...any) {
		fmt.Fprintf(table, "%s\t%s\n", label, plain.Line(fmt.Sprintf(format, args...)))
	}
	when := func(condition bool, text string) string {
		if condition {
			return text
		}
		return ""
	}
	if s.Running {
		row("Daemon", "running (pid %d) on %s%s", s.PID, s.Model, when(s.Activity != "", ", "+s.Activity))
	} else {
		row("Daemon", "not running; start it with: vaultd")
	}
	if s.Blocked != nil {
		row("Blocked", "%s", *s.Blocked)
	}
	row("Pending", "%d%s", s.Pending, when(s.Pending > 0, fmt.Sprintf(", the oldest for %s", time.Duration(s.OldestWait)*time.Second)))
	for _, claim := range s.InFlight {
		row("In flight", "%s%s%s", claim.File,
			when(!claim.Since.IsZero(), fmt.Sprintf(", for %s", time.Since(claim.Since).Round(time.Second))),
			when(!s.Running, "; left by a crash, see: vaultctl sweep"))
	}
	for _, hold := range s.Held[:min(len(s.Held), heldShown)] {
		row("Held", "%s: %s", hold.File, hold.Reason)
	}
	if more := len(s.Held) - heldShown; more > 0 {
		row("Held", "%d more; see: vaultctl status --json", more)
	}
	row("Accepted", "%d", s.Accepted)
	if s.Unattended > 0 {
		row("Corrected", "%d of %d filed unattended (%.1f%%)", s.Corrected, s.Unattended, 100*float64(s.Corrected)/float64(s.Unattended))
	}
	row("Parked", "%d", s.Parked)
	row("Duplicates", "%d", s.Duplicates)
	row("To review", "%d%s", s.NeedsReview, when(s.NeedsReview > 0, "; see: vaultctl review"))
	row("Deferred", "%d to link, %d to graph", s.Deferred.Consolidate, s.Deferred.Graphify)
	for _, reason := range s.Deferred.Reasons {
		row("", "%s", reason)
	}
}
