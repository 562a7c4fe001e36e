package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/graphify"
	"github.com/vaultd/vaultd/pkg/plain"
)

func newGraphProject(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "project",
		Short:   "Tie repositories to projects, and keep their graphify graphs",
		Example: "  vaultctl graph project add Atlas ~/src/atlas",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newProjectAdd(e), newProjectUpdate(e), newProjectRemove(e))
	return command
}

func newProjectAdd(e *console.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "add PROJECT [DIR]",
		Short:   "Tie a repository, by default this one, to a project and build its graph",
		Long:    "Tie a repository to a project, so that drops made in it take that project. The tie stands even if graphify cannot build the graph yet.",
		Example: "  vaultctl graph project add Atlas\n  vaultctl graph project add Atlas ~/src/atlas",
		Args:    cobra.RangeArgs(1, 2),
		RunE: e.Run(func(ctx context.Context, a *app.App, args []string) error {
			root, err := a.TieRepository(ctx, args[0], orHere(args[1:]))
			if err != nil {
				return err
			}
			_, err = updateRepositories(ctx, e, a, []string{root}, false)
			return err
		}),
	}
}

func newProjectUpdate(e *console.Env) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "update [PROJECT|DIR]",
		Short:   "Refresh the graph of a repository, by default this one",
		Example: "  vaultctl graph project update\n  vaultctl graph project update Atlas --force",
		Args:    cobra.MaximumNArgs(1),
		RunE: e.Run(func(ctx context.Context, a *app.App, args []string) error {
			roots, err := a.RepositoriesNamed(orHere(args))
			if err != nil {
				return err
			}
			failed, err := updateRepositories(ctx, e, a, roots, force)
			if err == nil && failed {
				return console.ErrReported
			}
			return err
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "accept a graph that has shrunk, as after deleting code")
	return command
}

func updateRepositories(ctx context.Context, e *console.Env, a *app.App, roots []string, force bool) (failed bool, err error) {
	var report struct {
		Repositories []app.RepositoryGraph `json:"repositories"`
	}
	for _, root := range roots {
		updated, err := a.UpdateRepository(ctx, root, force)
		if ctx.Err() != nil {
			return true, ctx.Err()
		}
		if err != nil {
			failed, updated.Problem = true, err.Error()
		}
		report.Repositories = append(report.Repositories, updated)
	}
	return failed, e.Report(report, func(w io.Writer) { printRepositories(w, report.Repositories) })
}

func printRepositories(w io.Writer, repositories []app.RepositoryGraph) {
	for _, r := range repositories {
		fmt.Fprintf(w, "%s is tied to %s; graph: %s\n", r.Root, r.Project, r.State)
		if r.Problem != "" {
			fmt.Fprintf(w, "  %s\n", plain.Line(r.Problem))
		}
	}
}

// untying is the report of graph project remove.
type untying struct {
	Roots   []string `json:"roots"`
	Applied bool     `json:"applied"`
	Purged  bool     `json:"purged"`
}

func newProjectRemove(e *console.Env) *cobra.Command {
	var purge, yes bool
	command := &cobra.Command{
		Use:     "remove [PROJECT|DIR]",
		Short:   "Untie a repository, by default this one",
		Example: "  vaultctl graph project remove Atlas\n  vaultctl graph project remove --purge --yes",
		Args:    cobra.MaximumNArgs(1),
		RunE: e.Run(func(_ context.Context, a *app.App, args []string) error {
			roots, err := a.RepositoriesNamed(orHere(args))
			if err != nil {
				return err
			}
			result := untying{Roots: roots, Applied: yes || !purge, Purged: yes && purge}
			if result.Applied {
				if err := a.UntieRepositories(roots, purge); err != nil {
					return err
				}
			}
			return e.Report(result, result.print)
		}),
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete its "+graphify.OutputDir+" folder")
	command.Flags().BoolVar(&yes, "yes", false, "confirm --purge")
	return command
}

func (u untying) print(w io.Writer) {
	for _, root := range u.Roots {
		switch output := filepath.Join(root, graphify.OutputDir); {
		case u.Purged:
			fmt.Fprintf(w, "Untied %s and deleted %s.\n", root, output)
		case u.Applied:
			fmt.Fprintf(w, "Untied %s. Its graph, if any, stays in %s.\n", root, output)
		default:
			fmt.Fprintf(w, "Nothing is changed yet. Add --yes to untie %s and delete %s.\n", root, output)
		}
	}
}

// orHere returns an optional last argument, or the working folder.
func orHere(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
