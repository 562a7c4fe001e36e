package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/agents"
	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/realpath"
)

func agentCommands(e *console.Env) []*cobra.Command {
	command := &cobra.Command{
		Use:     "agents",
		Short:   "Set up Claude Code, Codex, Gemini CLI and OpenCode",
		Example: "  vaultctl agents install\n  vaultctl agents install --yes",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newAgentsInstall(e), newAgentsUninstall(e))
	return []*cobra.Command{command, newMCP(e), newHook(e)}
}

func newAgentsInstall(e *console.Env) *cobra.Command {
	var yes bool
	var guard guardFlag
	command := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Install the skills, instructions, MCP server and hooks",
		Long: "Install the skills, instructions, MCP server and hooks for the agents named, or for all that are found: " +
			strings.Join(agents.Names(), ", ") + ".\nIt shows a diff and changes nothing until --yes. Each changed file is backed up.",
		Example:   "  vaultctl agents install\n  vaultctl agents install claude codex --guard --yes",
		ValidArgs: agents.Names(),
		RunE: e.Run(func(_ context.Context, a *app.App, args []string) error {
			mode, names, err := guard.resolve(args)
			if err != nil {
				return err
			}
			setup, err := agentSetup(e, a.Config)
			if err != nil {
				return err
			}
			if setup.Guard = string(mode); len(names) == 0 {
				names = setup.Detect()
			}
			if len(names) == 0 {
				return errors.New("found no coding agent; name one of: " + strings.Join(agents.Names(), ", "))
			}
			return runAgentPlan(e, setup.Install, names, yes, installAdvice(setup, names))
		}),
	}
	command.Flags().BoolVar(&yes, "yes", false, "make the changes")
	guard.bind(command)
	return command
}

func newAgentsUninstall(e *console.Env) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:       "uninstall [AGENT...]",
		Short:     "Take vaultd out again, and put back what it replaced",
		Example:   "  vaultctl agents uninstall\n  vaultctl agents uninstall gemini --yes",
		ValidArgs: agents.Names(),
		RunE: func(_ *cobra.Command, names []string) error {
			cfg, err := config.Load(e.Flags)
			if err != nil {
				return err
			}
			setup, err := agentSetup(e, cfg)
			if err != nil {
				return err
			}
			if len(names) == 0 {
				names = agents.Names()
			}
			return runAgentPlan(e, setup.Uninstall, names, yes, nil)
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, "make the changes")
	return command
}

func agentSetup(e *console.Env, cfg config.Config) (agents.Setup, error) {
	home, homeErr := os.UserHomeDir()
	data, dataErr := config.DataHome()
	program, programErr := os.Executable()
	if err := errors.Join(homeErr, dataErr, programErr); err != nil {
		return agents.Setup{}, err
	}
	return agents.Setup{
		Home: home, StateDir: filepath.Join(data, "agents"), Outbox: cfg.Outbox,
		Program: realpath.Of(program), Options: e.Options(cfg),
	}, nil
}

func installAdvice(setup agents.Setup, names []string) []string {
	advice := []string{"Restart the agents so that they read their settings."}
	if slices.Contains(names, agents.Codex) {
		advice = append(advice, "Codex skips the hook until you trust it in /hooks.")
	}
	if _, err := exec.LookPath("vaultctl"); err != nil {
		advice = append(advice, "The skills call vaultctl by name: add "+filepath.Dir(setup.Program)+" to your PATH.")
	}
	return advice
}

// agentReport is a plan, and whether it was carried out.
type agentReport struct {
	Agents  []string        `json:"agents"`
	Applied bool            `json:"applied"`
	Changes []agents.Change `json:"changes"`
}

func runAgentPlan(e *console.Env, makePlan func([]string) (*agents.Plan, error), names []string, yes bool, advice []string) error {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	plan, err := makePlan(names)
	if err == nil && yes {
		err = plan.Apply()
	}
	if err != nil {
		return err
	}
	report := agentReport{Agents: names, Applied: yes, Changes: plan.Changes}
	for i, change := range report.Changes {
		report.Changes[i].Diff = drop.Redact(change.Diff) // Agents' settings hold API keys.
	}
	return e.Report(report, func(w io.Writer) { report.write(w, advice) })
}

func (r agentReport) write(w io.Writer, advice []string) {
	for _, change := range r.Changes {
		fmt.Fprintf(w, "%-6s %s", change.Action, change.Path)
		if change.Target != "" {
			fmt.Fprintf(w, " -> %s", change.Target)
		}
		if change.Backup != "" {
			fmt.Fprintf(w, "\n       backup: %s", change.Backup)
		}
		if fmt.Fprintln(w); !r.Applied {
			fmt.Fprintln(w, change.Diff)
		}
	}
	changes, names := plain.Count(len(r.Changes), "change"), strings.Join(r.Agents, ", ")
	switch {
	case len(r.Changes) == 0:
		fmt.Fprintf(w, "Nothing to change for %s.\n", names)
	case r.Applied:
		fmt.Fprintln(w, strings.Join(append([]string{"Made " + changes + " for " + names + "."}, advice...), "\n"))
	default:
		fmt.Fprintf(w, "Nothing was written. Add --yes to make %s for %s.\n", changes, names)
	}
}
