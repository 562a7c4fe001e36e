package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/plain"
)

// actorFlag adds --agent, so that an agent's choice is never taken for a person's label.
func actorFlag(command *cobra.Command) func() journal.Actor {
	agent := command.Flags().Bool("agent", false, "record the decision as an agent's, not a person's")
	return func() journal.Actor {
		if *agent {
			return journal.ByAgent
		}
		return journal.ByPerson
	}
}

func newReviewAccept(e *console.Env) *cobra.Command {
	var choice pipeline.Choice
	command := &cobra.Command{
		Use:   "accept ID",
		Short: "File a parked drop, by default in its likeliest place, or make a proposed link",
		Example: "  vaultctl review accept " + exampleID + " --folder git\n" +
			"  vaultctl review accept " + exampleID + " --project Atlas --log review",
		Args: cobra.ExactArgs(1),
	}
	actor := actorFlag(command)
	command.RunE = e.Run(func(ctx context.Context, a *app.App, args []string) error {
		id := args[0]
		if choice.By = actor(); isProposal(id) {
			change, err := a.AcceptProposal(ctx, id, choice.By)
			if err != nil {
				return err
			}
			return reportLink(e, change, journal.Linked, "linked; take it back with: vaultctl undo "+change)
		}
		result, err := a.Accept(ctx, id, choice)
		if errors.Is(err, pipeline.ErrRestricted) && console.Confirm("It holds a secret or a script. Put it in the vault all the same?", false) {
			choice.Release = true
			result, err = a.Accept(ctx, id, choice)
		}
		if err != nil {
			return err
		}
		return e.Report(result, func(w io.Writer) {
			if fmt.Fprintln(w, result.LogLine); len(result.Retried) > 0 {
				fmt.Fprintf(w, "Retrying %s that waited for it.\n", plain.Count(len(result.Retried), "drop"))
			}
		})
	})
	flags := command.Flags()
	flags.StringVar(&choice.Folder, "folder", "", "file it as a note in this folder, which is created if it is new")
	flags.StringVar(&choice.Project, "project", "", "append it to this project's log; a new project is created")
	flags.StringVar((*string)(&choice.Log), "log", "", "the project's log: decision, review or revision")
	flags.BoolVar(&choice.Create, "create", false, "create the suggested folder or project, or the named one though another is spelt alike")
	return command
}

func newReviewReject(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "reject ID",
		Short:   "Set a parked drop aside in rejected/, or refuse a proposed link for good",
		Example: "  vaultctl review reject " + exampleID,
		Args:    cobra.ExactArgs(1),
	}
	actor := actorFlag(command)
	command.RunE = e.Run(func(ctx context.Context, a *app.App, args []string) error {
		if id := args[0]; isProposal(id) {
			if err := a.RejectProposal(ctx, id, actor()); err != nil {
				return err
			}
			return reportLink(e, id, journal.Declined, "declined; it will not be proposed again")
		}
		line, err := a.Reject(ctx, args[0], actor())
		if err != nil {
			return err
		}
		return reportFate(e, line)
	})
	return command
}

func reportLink(e *console.Env, id string, verdict journal.Verdict, text string) error {
	return e.Report(struct {
		ID      string          `json:"id"`
		Outcome journal.Verdict `json:"outcome"`
	}{id, verdict}, func(w io.Writer) { fmt.Fprintln(w, text) })
}

func newReviewRetry(e *console.Env) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:     "retry ID...|--all",
		Short:   "Send parked drops back to raw/, to be judged again",
		Example: "  vaultctl review retry " + exampleID + "\n  vaultctl review retry --all",
		RunE: e.Run(func(ctx context.Context, a *app.App, ids []string) error {
			if all == (len(ids) > 0) {
				return errors.New("name the drops to retry, or give --all")
			}
			if all {
				reviews, err := a.Reviews(ctx)
				if err != nil {
					return err
				}
				for _, review := range reviews {
					ids = append(ids, review.ID)
				}
			}
			for _, id := range ids {
				if err := a.Retry(ctx, id); err != nil {
					return err
				}
			}
			return e.Report(struct {
				Retried []string `json:"retried"`
			}{append([]string{}, ids...)}, func(w io.Writer) { fmt.Fprintf(w, "%s back in raw/.\n", plain.Count(len(ids), "drop")) })
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "retry every parked drop")
	return command
}
