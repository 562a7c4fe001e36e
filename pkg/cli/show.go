package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
)

func newShow(e *console.Env) *cobra.Command {
	var budget positive
	command := &cobra.Command{
		Use:   "show NOTE[#HEADING]",
		Short: "Print a note, one entry of a log, or a drop that search found",
		Long:  "Print a lesson, a project's note or a drop that search found, by path or by name. Secrets are redacted, and private notes are not shown.",
		Example: `  vaultctl show rebase-onto
  vaultctl show 'Projects/Atlas/Decisions.md#Keep SQLite' --budget 500`,
		Args: cobra.ExactArgs(1),
		RunE: e.Run(func(ctx context.Context, a *app.App, args []string) error {
			page, err := a.Show(ctx, args[0], int(budget))
			if err != nil {
				return err
			}
			return e.Report(page, func(w io.Writer) {
				fmt.Fprintln(w, strings.TrimRight(page.Text, "\r\n"))
				if page.Truncated {
					fmt.Fprintln(w, "[The rest did not fit in the budget.]")
				}
			})
		}),
	}
	command.Flags().Var(&budget, "budget", "print no more than fits in `TOKENS`")
	return command
}
