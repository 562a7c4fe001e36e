package mcpserver

import (
	"context"
	"fmt"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/drop"
)

type rememberInput struct {
	Subject    string   `json:"subject" jsonschema:"The lesson, stated in one line."`
	Text       string   `json:"text" jsonschema:"Markdown for a reader who has not seen this session: the exact error, its cause and the fix. No secrets."`
	Project    string   `json:"project,omitempty" jsonschema:"The project it comes from; by default the one tied to the current repository."`
	Log        string   `json:"log,omitempty" jsonschema:"Only for what concerns that one project: decision, review or revision."`
	Tags       []string `json:"tags,omitempty" jsonschema:"A few tags."`
	Supersedes string   `json:"supersedes,omitempty" jsonschema:"The path of a note that this one replaces."`
}

var rememberTool = tool[rememberInput]{
	name: "remember",
	description: "Record one lesson or decision worth knowing in a later session, such as a fix that took more than one try. " +
		"It is filed as written, in a folder that vaultd chooses. Search first: it may be known.",
	writes: true,
	run: func(_ context.Context, a *app.App, in rememberInput) (string, error) {
		if kind, found := drop.FindSecret(in.Subject + "\n" + in.Text); found {
			return "", fmt.Errorf("not recorded, since it holds a secret (%s); put a placeholder there and call again", kind)
		}
		header := drop.Header{Subject: in.Subject, Project: in.Project, Log: in.Log, Tags: in.Tags, Supersedes: in.Supersedes}
		name, err := a.Drop(app.Lesson{Header: header, Text: []byte(in.Text), Dir: ".", Via: "mcp"})
		if err != nil {
			return "", err
		}
		if !a.Running() {
			return fmt.Sprintf("Queued as %s. Search finds it now; it is filed once the daemon runs.", name), nil
		}
		return fmt.Sprintf("Queued as %s.", name), nil
	},
}
