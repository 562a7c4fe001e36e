package daemoncli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/service"
)

var errNoService = errors.New("the service is not installed; run: vaultd service install")

func newService(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "service",
		Short:   "Run the daemon under systemd, launchd or Windows",
		Example: "  vaultd service install\n  vaultd service status",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	verb := func(name, short string, run func(*cobra.Command, []string) error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Example: "  vaultd service " + name, Args: cobra.NoArgs, RunE: run}
	}
	// Only starting needs the config, so a broken one cannot keep the service from being stopped.
	control := func(act func(service.Manager) error) func(*cobra.Command, []string) error {
		return func(*cobra.Command, []string) error { return controlService(e, act) }
	}
	command.AddCommand(
		newServiceInstall(e),
		verb("uninstall", "Stop the service and remove it", control(service.Remove)),
		verb("start", "Start the service", e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			return controlService(e, func(manager service.Manager) error { return startService(ctx, a, manager) })
		})),
		verb("stop", "Stop the service until the next login or start", control(service.Halt)),
		verb("status", "Say whether the service is installed and running", control(func(service.Manager) error { return nil })),
	)
	return command
}

// controlService acts on the installed service, and reports how that leaves it.
func controlService(e *console.Env, act func(service.Manager) error) error {
	manager, err := service.New(service.Spec{})
	if err != nil {
		return err
	}
	if err := act(manager); err != nil {
		return err
	}
	return reportService(e, manager)
}

func reportService(e *console.Env, manager service.Manager, notes ...string) error {
	state, err := manager.State()
	if err != nil {
		return err
	}
	report := struct {
		State service.State `json:"state"`
		Notes []string      `json:"notes"`
	}{state, append([]string{}, notes...)}
	return e.Report(report, func(w io.Writer) {
		fmt.Fprintf(w, "The vaultd service is %s.\n", state)
		for _, note := range notes {
			fmt.Fprintln(w, note)
		}
	})
}
