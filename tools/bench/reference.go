package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/llm"
)

const (
	// statedConfidence is what the model must claim for a drop to be filed.
	statedConfidence = 0.85
	maxReplyTokens   = 1024

	classifyPrompt = `You sort raw notes into an Obsidian knowledge vault. Read the note below and decide two things.
First its scope: "reusable" if the lesson would help on any project that uses the same technology, or
"project" if it only records a decision or an event within one project. Then its technology: the one
folder, from the list, where somebody would look for this note. Do not invent a folder. Finally give
your confidence in that choice as a number from 0 to 1, and be honest: a note with a low confidence is
shown to a person instead of being filed. Reply with a JSON object that has the keys scope, technology
and confidence, and nothing else.

Folders: %s

Subject: %s

%s

Which technology is this note about? Reply in JSON.`
	draftPrompt = `You write atomic notes for an Obsidian knowledge vault. Turn the raw note below into one complete
Markdown note for the folder %q. Begin with YAML frontmatter that has type, project, domain, date and
tags. Then write five sections: Context, Problem, Root cause, Fix and Reuse. Keep every code block and
every figure, and invent nothing. Reply with the note alone.

Subject: %s

%s`
)

// reference has the model state a folder and a confidence, and then write the
// whole note. The original's polling and its retries are left out, and so is
// its scope, which would send most lessons astray.
type reference struct {
	client  *api.Client
	model   string
	folders []string
	schema  json.RawMessage
}

func newReference(o options, folders []classify.Folder) (*reference, error) {
	address, err := llm.Address(o.host)
	if err != nil {
		return nil, err
	}
	r := &reference{client: api.NewClient(address, http.DefaultClient), model: o.model}
	for _, folder := range folders {
		r.folders = append(r.folders, folder.Path)
	}
	enum, err := json.Marshal(r.folders)
	r.schema = fmt.Appendf(nil, `{"type":"object","properties":{"scope":{"enum":["reusable","project"]},"technology":{"enum":%s},
		"confidence":{"type":"number"}},"required":["scope","technology","confidence"]}`, enum)
	return r, err
}

func (r *reference) file(ctx context.Context, drop classify.Example) (filing, error) {
	var f filing
	reply, err := r.generate(ctx, &f, fmt.Sprintf(classifyPrompt, strings.Join(r.folders, ", "), drop.Subject, drop.Body), r.schema)
	if err != nil {
		return f, err
	}
	var verdict struct {
		Technology string
		Confidence float64
	}
	if readable := json.Unmarshal([]byte(reply), &verdict) == nil; !readable || verdict.Confidence < statedConfidence {
		return f, nil
	}
	f.folder = verdict.Technology
	f.note, err = r.generate(ctx, &f, fmt.Sprintf(draftPrompt, f.folder, drop.Subject, drop.Body), nil)
	return f, err
}

// generate adds the call's cost to f. It sets shift as vaultd does, since a
// difference would make the server reload the model at every turn.
func (r *reference) generate(ctx context.Context, f *filing, prompt string, schema json.RawMessage) (reply string, err error) {
	started := time.Now()
	err = r.client.Generate(ctx, &api.GenerateRequest{
		Model: r.model, Prompt: prompt, Format: schema, Stream: new(false), Shift: new(false), Think: &api.ThinkValue{Value: false},
		Options: map[string]any{"temperature": 0, "num_predict": maxReplyTokens},
	}, func(response api.GenerateResponse) error {
		reply = response.Response
		f.PromptTokens += response.PromptEvalCount
		f.OutputTokens += response.EvalCount
		return nil
	})
	f.Seconds += time.Since(started).Seconds()
	return reply, err
}
