package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/graph"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/search"
)

// Token budgets. The largest stays below the size at which agents cut a tool's output.
const (
	searchBudget = 1000
	readBudget   = 4000
	maxBudget    = 20000
)

// budget is what the agent asked for, within bounds.
func budget(asked, usual int) int {
	if asked <= 0 {
		return usual
	}
	return min(asked, maxBudget)
}

type searchInput struct {
	Query   string `json:"query" jsonschema:"Any text: a question, an identifier, or an error pasted as it is."`
	Project string `json:"project,omitempty" jsonschema:"Only this project's entries and the lessons that name it."`
	Folder  string `json:"folder,omitempty" jsonschema:"Only this folder, such as git."`
	Tag     string `json:"tag,omitempty" jsonschema:"Only notes with this tag."`
	Since   string `json:"since,omitempty" jsonschema:"Only from this day on, as YYYY-MM-DD."`
	Limit   int    `json:"limit,omitempty" jsonschema:"The most results; 10 by default."`
	Budget  int    `json:"budget,omitempty" jsonschema:"The most tokens to return; 1000 by default."`
}

var searchTool = tool[searchInput]{
	name:        "search",
	description: "Find past lessons and project decisions. Returns short pointers, best first; pass one to read for its text.",
	run: func(ctx context.Context, a *app.App, in searchInput) (string, error) {
		since, err := time.Parse(time.DateOnly, in.Since)
		if err != nil && in.Since != "" {
			return "", fmt.Errorf("since is %q; write it as YYYY-MM-DD", in.Since)
		}
		report, err := a.Search(ctx, search.Query{
			Text: in.Query, Limit: max(in.Limit, 0), Budget: budget(in.Budget, searchBudget),
			Filter: index.Filter{Project: in.Project, Folder: in.Folder, Tag: in.Tag, Since: since},
		})
		return report.Text(), err
	},
}

type readInput struct {
	Note   string `json:"note" jsonschema:"A pointer from search, a note's name, or a parked drop's file. End it in #Heading for one section."`
	Budget int    `json:"budget,omitempty" jsonschema:"The most tokens to return; 4000 by default."`
}

var readTool = tool[readInput]{
	name:        "read",
	description: "Read one lesson, project log entry or unfiled drop. The user's other notes are private.",
	run: func(ctx context.Context, a *app.App, in readInput) (string, error) {
		page, err := a.Show(ctx, in.Note, budget(in.Budget, readBudget))
		if page.Truncated {
			page.Text += "\n[Cut to fit the budget: raise it, or ask for one #Heading.]"
		}
		return page.Text, err
	},
}

type graphInput struct {
	Note     string `json:"note,omitempty" jsonschema:"A note or project whose links to follow."`
	To       string `json:"to,omitempty" jsonschema:"With note: find the shortest chain of links to this other one."`
	Question string `json:"question,omitempty" jsonschema:"Instead of note: start from the notes that best match this."`
	Depth    int    `json:"depth,omitempty" jsonschema:"The most links to follow; 1 by default."`
	Budget   int    `json:"budget,omitempty" jsonschema:"The most tokens to return; 2000 by default."`
}

var graphTool = tool[graphInput]{
	name:        "graph",
	description: "Follow the links between lessons and projects, to find what is related to a note but shares few of its words.",
	run: func(ctx context.Context, a *app.App, in graphInput) (string, error) {
		answer, err := followGraph(ctx, a, in)
		return answer.String(), err
	},
}

func followGraph(ctx context.Context, a *app.App, in graphInput) (graph.Answer, error) {
	walk, tokens := graph.Walk{Depth: max(in.Depth, 1)}, budget(in.Budget, graph.DefaultBudget)
	switch {
	case in.Note != "" && in.To != "":
		return a.GraphPath(ctx, in.Note, in.To, tokens)
	case in.Note != "":
		return a.GraphExplain(ctx, in.Note, walk, tokens)
	case in.Question != "":
		return a.GraphQuery(ctx, in.Question, walk, tokens)
	}
	return graph.Answer{}, errors.New("give a note or a question")
}

var statusTool = tool[struct{}]{
	name:        "status",
	description: "Say whether the daemon runs, how many drops wait or need review, and what blocks filing.",
	run: func(_ context.Context, a *app.App, _ struct{}) (string, error) {
		status, err := a.Status()
		if err != nil {
			return "", err
		}
		text, err := json.Marshal(status)
		return string(text), err
	},
}
