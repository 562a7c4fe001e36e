package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
)

func newVerify(e *console.Env) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "verify",
		Short: "Hold the journal, queue, index and vault against each other",
		Long: `Read every journal record, and look for interrupted changes, stranded or vanished
drops, stale queue lines, leftover temporary files and a faulty index. The exit
code is 1 while something is wrong. Notes that you moved or deleted are no fault.`,
		Example: "  vaultctl verify\n  vaultctl verify --yes",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			report, err := a.Verify(ctx, yes)
			if err == nil {
				err = e.Report(report, func(w io.Writer) { printVerification(w, report) })
			}
			if err == nil && !report.OK {
				err = console.ErrReported
			}
			return err
		}),
	}
	command.Flags().BoolVar(&yes, "yes", false, "repair what can be repaired")
	return command
}

func printVerification(w io.Writer, report app.Verification) {
	left, repairable := 0, 0
	for _, fault := range report.Faults {
		lead := "repaired: "
		if !fault.Repaired {
			left, lead = left+1, ""
			if fault.Repairable {
				repairable, lead = repairable+1, "--yes will "
			}
		}
		fmt.Fprintf(w, "%-8s %s\n%9s%s%s\n", fault.Area, plain.Line(fault.Problem), "→ ", lead, plain.Line(fault.Remedy))
	}
	if len(report.Removed) > 0 {
		fmt.Fprintf(w, "No longer in the vault, which is no fault: %s, listed by --json. Undo returns one to review.\n",
			plain.Count(len(report.Removed), "filed drop"))
	}
	switch {
	case report.OK:
		fmt.Fprintf(w, "Journal, queue, index and vault agree on %s.\n", plain.Count(report.Drops, "drop"))
	case repairable > 0:
		fmt.Fprintf(w, "Found %s. To repair: vaultctl verify --yes\n", plain.Count(left, "fault"))
	default:
		fmt.Fprintf(w, "Found %s that verify cannot repair.\n", plain.Count(left, "fault"))
	}
}
