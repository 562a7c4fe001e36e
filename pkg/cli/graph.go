package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/graph"
	"github.com/vaultd/vaultd/pkg/plain"
)

func newGraph(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "graph",
		Short:   "Follow the vault's links, and keep repositories' code graphs",
		Long:    "Alone, give the size of the vault's graph, the place of its graph.json and the state of each tied repository.",
		Example: "  vaultctl graph\n  vaultctl graph query \"stale cache\"",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			summary, err := a.GraphSummary(ctx)
			if err != nil {
				return err
			}
			return e.Report(summary, func(w io.Writer) {
				fmt.Fprintf(w, "%s and %s, in %s\n", plain.Count(summary.Nodes, "node"), plain.Count(summary.Edges, "edge"), summary.File)
				printRepositories(w, summary.Repositories)
			})
		}),
	}
	command.AddCommand(newGraphQuery(e), newGraphPath(e), newGraphExplain(e), newGraphProject(e))
	return command
}

func newGraphQuery(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "query QUESTION",
		Short:   "Show the notes that match a question, and those linked with them",
		Example: "  vaultctl graph query \"why is the cache stale\" --budget 500 --dfs",
		Args:    cobra.MinimumNArgs(1),
	}
	walk := walkFlags(command, 2)
	return answering(e, command, "No note matches.", func(ctx context.Context, a *app.App, args []string, budget int) (graph.Answer, error) {
		return a.GraphQuery(ctx, strings.Join(args, " "), *walk, budget)
	})
}

func newGraphPath(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "path FROM TO",
		Short:   "Show a shortest chain of links between two notes or projects",
		Example: "  vaultctl graph path rebase-onto Atlas",
		Args:    cobra.ExactArgs(2),
	}
	return answering(e, command, "No path: no chain of links joins them.", func(ctx context.Context, a *app.App, args []string, budget int) (graph.Answer, error) {
		return a.GraphPath(ctx, args[0], args[1], budget)
	})
}

func newGraphExplain(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "explain NOTE",
		Short:   "Show one note or project with its links and backlinks",
		Example: "  vaultctl graph explain Resources/git/rebase-onto.md",
		Args:    cobra.MinimumNArgs(1),
	}
	walk := walkFlags(command, 1)
	return answering(e, command, "", func(ctx context.Context, a *app.App, args []string, budget int) (graph.Answer, error) {
		return a.GraphExplain(ctx, strings.Join(args, " "), *walk, budget)
	})
}

func walkFlags(command *cobra.Command, depth int) *graph.Walk {
	walk := new(graph.Walk)
	command.Flags().IntVar(&walk.Depth, "depth", depth, "follow at most `N` links")
	command.Flags().BoolVar(&walk.DepthFirst, "dfs", false, "follow each chain to its end before the next")
	command.PreRunE = func(*cobra.Command, []string) error {
		if walk.Depth < 0 {
			return errors.New("--depth is a number of links, 0 or more")
		}
		return nil
	}
	return walk
}

type graphQuestion func(ctx context.Context, a *app.App, args []string, budget int) (graph.Answer, error)

// answering makes command print the answer to ask, or ifEmpty, within --budget.
func answering(e *console.Env, command *cobra.Command, ifEmpty string, ask graphQuestion) *cobra.Command {
	budget := command.Flags().Int("budget", graph.DefaultBudget, "keep the answer within this many `TOKENS`")
	command.RunE = e.Run(func(ctx context.Context, a *app.App, args []string) error {
		if *budget < 1 {
			return errors.New("--budget is a number of tokens, such as 500")
		}
		answer, err := ask(ctx, a, args, *budget)
		if err != nil {
			return err
		}
		return e.Report(answer, func(w io.Writer) { fmt.Fprint(w, cmp.Or(answer.String(), ifEmpty+"\n")) })
	})
	return command
}
