package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/ledger"
)

func newSweep(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "sweep",
		Short:   "Finish or requeue what a crash left in flight",
		Long:    "Finish or requeue what a crash left in flight. The daemon does this by itself when it starts.",
		Example: "  vaultctl sweep",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			swept, err := a.Sweep(ctx)
			running := errors.Is(err, app.ErrRunning)
			if err != nil && !running {
				return err
			}
			return e.Report(struct {
				Running bool           `json:"running"`
				Swept   []ledger.Swept `json:"swept"`
			}{running, append([]ledger.Swept{}, swept...)}, func(w io.Writer) {
				for _, drop := range swept {
					fmt.Fprintf(w, "%-8s  %s (%s)  %s %s\n", drop.Action, drop.File, cmp.Or(drop.State, "no state file"), drop.Outcome, drop.Path)
				}
				if running {
					fmt.Fprintln(w, "The daemon is running, and has swept for itself.")
				} else if len(swept) == 0 {
					fmt.Fprintln(w, "Nothing was left in flight.")
				}
			})
		}),
	}
}
