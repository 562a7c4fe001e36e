package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	// query mixes a topic's word with common ones, as people's do.
	query       = "t1w3 c2 c40 c900"
	commonQuery = "c0 c1 c2"
)

func (w *world) measure(ctx context.Context, t *table) error {
	if err := w.withDaemon(ctx, t, "First index and training, to the first drop filed", func(d daemon) {
		w.drops(ctx, t)
		w.commands(ctx, t)
		w.hooks(ctx, t)
		w.tools(ctx, t)
		t.set("Daemon's peak memory, first start", d.memory("VmHWM"), nil)
	}); err != nil {
		return err
	}
	if err := w.withDaemon(ctx, t, "Restart, to the first drop filed", func(d daemon) {
		t.set("Daemon's memory, after a restart", d.memory("VmRSS"), nil)
	}); err != nil {
		return err
	}
	t.median("Daemon down: `search`", w.ctl(ctx, "", "note-", "search", query))
	t.once("Daemon down: `vaultd --drain`", func() error {
		_, err := w.output(ctx, "", "vaultd", "--drain")
		return err
	})
	t.once("Daemon down: `verify`", w.ctl(ctx, "", "", "verify"))
	t.once("Daemon down: `doctor`", w.ctl(ctx, "", "", "doctor"))
	t.once("Daemon down: `eval`", w.ctl(ctx, "", "", "eval"))
	return w.workOffBacklog(ctx, t)
}

// withDaemon times a start up to the first filing, and then calls use.
func (w *world) withDaemon(ctx context.Context, t *table, row string, use func(daemon)) error {
	start := time.Now()
	d, err := w.start(ctx)
	if err != nil {
		return err
	}
	defer d.stop()
	_, err = w.file(ctx, drop.Header{})
	t.set(row, spell(time.Since(start)), err)
	use(d)
	return ctx.Err()
}

func (w *world) drops(ctx context.Context, t *table) {
	var id string
	filing := func(header drop.Header) func() error {
		return func() (err error) {
			id, err = w.file(ctx, header)
			return err
		}
	}
	t.median("`drop --wait`, a lesson", filing(drop.Header{}))
	t.median("`drop --wait`, an entry of the long log", filing(drop.Header{Project: project, Log: string(vault.Decision)}))
	t.median("`undo`, its diff", w.ctl(ctx, "", "Decisions.md", "undo", id))
}

func (w *world) commands(ctx context.Context, t *table) {
	first, last := noteName(0), noteName(w.notes-1)
	today := time.Now().Format(time.DateOnly)
	for _, c := range []struct {
		row, want string
		args      []string
	}{
		{"`status`", "running", []string{"status"}},
		{"`search`", "note-", []string{"search", query}},
		{"`search`, only common words", "1. ", []string{"search", commonQuery}},
		{"`show`", failure, []string{"show", first}},
		{"`review list`", "", []string{"review", "list"}},
		{"`log --since` today", "filed", []string{"log", "--since", today}},
		{"`candidates --note`", "note-", []string{"candidates", "--note", first}},
		{"`candidates`", "note-", []string{"candidates"}},
		{"`links`", "lost-", []string{"links"}},
		{"`graph query`", "note-", []string{"graph", "query", query}},
		{"`graph path`", last, []string{"graph", "path", first, last}},
		{"`graph explain`", first, []string{"graph", "explain", first}},
	} {
		t.median(c.row, w.ctl(ctx, "", c.want, c.args...))
	}
}

func (w *world) hooks(ctx context.Context, t *table) {
	session := 0
	hook := func(name, fields, want string, flags ...string) func() error {
		return func() error {
			session++ // a session is told each lesson once
			event := fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s%d", "cwd": %q, %s}`, name, session, w.dir, fields)
			return w.ctl(ctx, event, want, append([]string{"hook"}, flags...)...)()
		}
	}
	t.median("Hook: session start", hook("SessionStart", `"source": "startup"`, ""))
	t.median("Hook: a tool failed", hook("PostToolUseFailure", `"tool_name": "Bash", "error": `+strconv.Quote(failure), noteName(0)))
	t.median("Hook: the guard", hook("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": "rm -r vault/Resources"}`, "deny", "--guard"))
}

func (w *world) tools(ctx context.Context, t *table) {
	var session *mcp.ClientSession
	t.once("MCP: start", func() (err error) {
		client := mcp.NewClient(&mcp.Implementation{Name: "timings"}, nil)
		session, err = client.Connect(ctx, &mcp.CommandTransport{Command: w.command(ctx, "vaultctl", "mcp")}, nil)
		return err
	})
	if session == nil {
		return
	}
	defer session.Close()
	call := func(tool string, arguments map[string]string) error {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err == nil && result.IsError {
			content, _ := json.Marshal(result.Content)
			err = fmt.Errorf("%s", content)
		}
		return err
	}
	t.median("MCP: `search`", func() error { return call("search", map[string]string{"query": query}) })
	t.median("MCP: `read`", func() error { return call("read", map[string]string{"note": noteName(0)}) })
	t.median("MCP: `graph`", func() error { return call("graph", map[string]string{"note": noteName(0)}) })
	t.median("MCP: `status`", func() error { return call("status", map[string]string{}) })
	t.median("MCP: `list_reviews`", func() error { return call("list_reviews", map[string]string{}) })
	t.median("MCP: `remember`", func() error {
		lesson := w.lesson()
		return call("remember", map[string]string{"subject": lesson.Subject, "text": lesson.Body})
	})
}

func (w *world) workOffBacklog(ctx context.Context, t *table) error {
	if err := w.writeBacklog(); err != nil {
		return err
	}
	t.median("With the backlog: `status`", w.ctl(ctx, "", "", "status"))
	// A minute shows the rate; the rest of a long backlog would only take time.
	minute, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	start, once := time.Now(), w.command(minute, "vaultd", "--once")
	if output, err := once.CombinedOutput(); err != nil && (minute.Err() == nil || ctx.Err() != nil) {
		return fmt.Errorf("vaultd --once: %w: %s", err, output[max(0, len(output)-400):])
	}
	elapsed := time.Since(start)
	var status app.Status
	output, err := w.output(ctx, "", "vaultctl", "status", "--json")
	err = errors.Join(err, json.Unmarshal(output, &status))
	drops := float64(w.backlog() - status.Pending)
	t.set("The backlog, by `vaultd --once` for up to a minute", fmt.Sprintf("%.0f drops/s", drops/elapsed.Seconds()), err)
	processor := once.ProcessState.UserTime() + once.ProcessState.SystemTime()
	t.set("The same: processor time per drop", fmt.Sprintf("%.1f ms", processor.Seconds()*1000/drops), err)
	return nil
}
