package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/reviewui"
)

func newReview(e *console.Env) *cobra.Command {
	command := &cobra.Command{
		Use:     "review",
		Short:   "Settle parked drops and proposed links",
		Long:    "Settle parked drops and proposed links: one key each at a terminal, or with the verbs below.\nNone of it needs the daemon or the model.",
		Example: "  vaultctl review\n  vaultctl review list --json",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			if console.Interactive() && !e.JSON {
				return reviewui.Run(ctx, a)
			}
			return listReviews(ctx, e, a)
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List what waits for review",
		Example: "  vaultctl review list",
		Args:    cobra.NoArgs,
		RunE:    e.Run(func(ctx context.Context, a *app.App, _ []string) error { return listReviews(ctx, e, a) }),
	}, &cobra.Command{
		Use:     "show ID",
		Short:   "Show a parked drop or a proposed link, and what accepting it would write",
		Example: "  vaultctl review show " + exampleID,
		Args:    cobra.ExactArgs(1),
		RunE:    e.Run(func(ctx context.Context, a *app.App, args []string) error { return showReview(ctx, e, a, args[0]) }),
	}, newReviewAccept(e), newReviewReject(e), newReviewRetry(e))
	return command
}

const exampleID = "01JQ8Z6K3M9V2T4X7B5N0C1D8E"

func isProposal(id string) bool { return strings.HasPrefix(id, drain.ProposalPrefix) }

func listReviews(ctx context.Context, e *console.Env, a *app.App) error {
	drops, dropsErr := a.Reviews(ctx)
	links, linksErr := a.Proposals(ctx)
	if err := errors.Join(dropsErr, linksErr); err != nil {
		return err
	}
	return e.Report(struct {
		Drops []pipeline.Review `json:"drops"`
		Links []drain.Proposal  `json:"links"`
	}{drops, append([]drain.Proposal{}, links...)}, func(w io.Writer) {
		for _, review := range drops {
			fmt.Fprintf(w, "%s  %s\n    %s\n", review.ID, plain.Clip(plain.Line(review.Subject), 100), plain.Line(review.Reason))
		}
		for _, link := range links {
			fmt.Fprintf(w, "%s  %s and %s\n", link.ID, link.A.Path, link.B.Path)
		}
		if len(drops)+len(links) == 0 {
			fmt.Fprintln(w, "Nothing waits for review.")
		}
	})
}

func showReview(ctx context.Context, e *console.Env, a *app.App, id string) error {
	if isProposal(id) {
		preview, err := a.PreviewProposal(ctx, id)
		if err != nil {
			return err
		}
		return e.Report(struct {
			ID      string `json:"id"`
			Preview string `json:"preview"`
		}{id, preview}, func(w io.Writer) { fmt.Fprint(w, preview) })
	}
	review, err := a.Review(id)
	if err != nil {
		return err
	}
	// An agent can run this command too, but has no terminal.
	var preview string
	if review.Secret && !console.Interactive() {
		review.Text = "(withheld, since it holds a secret; show it at a terminal)"
	} else {
		preview, _ = a.Preview(ctx, id, pipeline.Choice{}) // there may be no likely destination
	}
	return e.Report(struct {
		pipeline.Review
		Text    string `json:"text"`
		Preview string `json:"preview"`
	}{review, review.Text, preview}, func(w io.Writer) {
		fmt.Fprintf(w, "%s\nFile    %s\nParked  %s\n", plain.Line(review.Subject), a.Outbox.Abs(review.File), review.Reason)
		for _, suggestion := range review.Suggestions {
			fmt.Fprintf(w, "%5.0f%%  %s\n", 100*suggestion.Probability, acceptFlags(suggestion))
		}
		fmt.Fprintf(w, "\n%s\n", review.Text)
		if preview != "" {
			fmt.Fprintf(w, "\nAccepting it would write:\n%s", preview)
		}
	})
}

func acceptFlags(suggestion journal.Suggestion) string {
	flags := fmt.Sprintf("--folder %q", suggestion.Folder)
	if suggestion.Project != "" {
		flags = fmt.Sprintf("--project %q", suggestion.Project)
	}
	if suggestion.New {
		flags += " --create"
	}
	return flags
}
