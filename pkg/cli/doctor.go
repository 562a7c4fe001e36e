package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
)

func newDoctor(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the vault, the journal and the model, with a remedy for each fault",
		Long:    "Check the vault, the journal and the model, with a remedy for each fault.\nIt runs the model for a few seconds, and fails if anything would keep drops from being filed.",
		Example: "  vaultctl doctor",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			checks := a.Doctor(ctx)
			healthy := !slices.ContainsFunc(checks, func(check app.Check) bool { return check.Level == app.Fail })
			err := e.Report(struct {
				OK     bool        `json:"ok"`
				Checks []app.Check `json:"checks"`
			}{healthy, checks}, func(w io.Writer) { printChecks(w, checks) })
			if err == nil && !healthy {
				return console.ErrReported
			}
			return err
		}),
	}
}

func printChecks(w io.Writer, checks []app.Check) {
	for _, check := range checks {
		fmt.Fprintf(w, "%-4s  %-14s %s\n", check.Level, check.Name, plain.Line(check.Detail))
		if check.Remedy != "" {
			fmt.Fprintf(w, "%21s%s\n", "→ ", plain.Line(check.Remedy))
		}
	}
}
