package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/search"
)

func newCandidates(e *console.Env) *cobra.Command {
	top, note := positive(20), ""
	command := &cobra.Command{
		Use:     "candidates",
		Short:   "List lessons that resemble each other and are not linked",
		Example: "  vaultctl candidates --top 10\n  vaultctl candidates --note Resources/git/rebase-onto.md",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			report, err := a.Candidates(ctx, note, int(top))
			if err != nil {
				return err
			}
			return e.Report(report, func(w io.Writer) { printCandidates(w, report) })
		}),
	}
	command.Flags().Var(&top, "top", "list the best `N` pairs")
	command.Flags().StringVar(&note, "note", "", "only the candidates of the note at `PATH`, or of that name")
	return command
}

func printCandidates(w io.Writer, report search.Candidates) {
	for _, pair := range report.Pairs {
		fmt.Fprintf(w, "%.2f  %s\n      %s\n      %s\n", pair.Score, plain.Line(pair.A), plain.Line(pair.B), plain.Line(pair.Why))
	}
	fmt.Fprintf(w, "%s among %s; %d with no link, %d with one.\n",
		plain.Count(len(report.Pairs), "candidate"), plain.Count(report.Notes, "lesson"), len(report.Isolated), len(report.Lonely))
}
