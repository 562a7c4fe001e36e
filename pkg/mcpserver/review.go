package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/plain"
)

const (
	listedReviews = 20
	excerptLength = 300
)

var listReviewsTool = tool[struct{}]{
	name:        "list_reviews",
	description: "List the drops that vaultd was unsure how to file, oldest first, each with its id, the reason and its likely places.",
	run: func(ctx context.Context, a *app.App, _ struct{}) (string, error) {
		reviews, err := a.Reviews(ctx)
		if err != nil {
			return "", err
		}
		all := len(reviews)
		reviews = slices.DeleteFunc(reviews, func(review pipeline.Review) bool { return review.Restricted })
		shown := reviews[:min(len(reviews), listedReviews)]

		var text strings.Builder
		fmt.Fprintf(&text, "Showing %d of %s to review.\n", len(shown), plain.Count(len(reviews), "drop"))
		if held := all - len(reviews); held > 0 {
			fmt.Fprintf(&text, "Only the user can review %d more, with: vaultctl review\n", held)
		}
		for _, review := range shown {
			describe(&text, review)
		}
		return text.String(), nil
	},
}

func describe(w io.Writer, review pipeline.Review) {
	fmt.Fprintf(w, "\n%s %s\n  file: %s\n  parked: %s\n  begins: %s\n", review.ID, plain.Clip(plain.Line(review.Subject), excerptLength),
		review.File, plain.Line(review.Reason), plain.Clip(plain.Line(review.Text), excerptLength))
	for _, place := range review.Suggestions {
		label := "folder " + place.Folder
		if place.Project != "" {
			label = "project " + place.Project
		}
		if place.New {
			label = "new " + label
		}
		fmt.Fprintf(w, "  %.0f%% %s\n", 100*place.Probability, plain.Line(label))
	}
}

type resolveInput struct {
	ID      string `json:"id" jsonschema:"From list_reviews."`
	Action  string `json:"action" jsonschema:"accept files it; reject sets it aside, keeping its text; retry has it judged again."`
	Folder  string `json:"folder,omitempty" jsonschema:"With accept: an existing folder for a reusable lesson."`
	Project string `json:"project,omitempty" jsonschema:"With accept, instead of folder: an existing project whose log takes it."`
}

var resolveReviewTool = tool[resolveInput]{
	name:        "resolve_review",
	description: "Settle one parked drop, once you have read it. Leave to the user any that you are unsure of or that needs a new folder.",
	writes:      true,
	run: func(ctx context.Context, a *app.App, in resolveInput) (string, error) {
		review, err := a.Review(in.ID)
		if err != nil {
			return "", err
		}
		if review.Restricted {
			return "", errors.New("only the user can settle this drop, with: vaultctl review")
		}
		switch in.Action {
		case "accept":
			accepted, err := a.Accept(ctx, in.ID, pipeline.Choice{Folder: in.Folder, Project: in.Project, By: journal.ByAgent})
			return "Filed in " + accepted.Path + ".", err
		case "reject":
			_, err := a.Reject(ctx, in.ID, journal.ByAgent)
			return "Rejected; its text is kept.", err
		case "retry":
			return "Queued again.", a.Retry(ctx, in.ID)
		}
		return "", fmt.Errorf("unknown action %q; use accept, reject or retry", in.Action)
	},
}
