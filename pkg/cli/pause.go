package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
)

func newPause(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "pause",
		Short:   "Free the model's memory and hold all work",
		Example: "  vaultctl pause",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			if err := a.Pause(ctx); err != nil {
				return err
			}
			return reportPaused(e, true, "Paused. Drops wait until: vaultctl resume")
		}),
	}
}

func newResume(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Go on after a pause",
		Example: "  vaultctl resume",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(_ context.Context, a *app.App, _ []string) error {
			if err := a.Resume(); err != nil {
				return err
			}
			return reportPaused(e, false, "Resumed.")
		}),
	}
}

func reportPaused(e *console.Env, paused bool, text string) error {
	return e.Report(struct {
		Paused bool `json:"paused"`
	}{paused}, func(w io.Writer) { fmt.Fprintln(w, text) })
}
