// Package hook answers coding agents' hook events: a briefing when a session starts,
// a lesson when a tool fails, and a guard rail around the vault.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
)

const (
	maxEventSize = 64 << 20
	// patience ends a hook's work before the agent, which waits 10 s, would kill it.
	patience = 8 * time.Second
)

// Options are what the hook was registered with.
type Options struct {
	// Agent names the program that sends the events.
	Agent string
	Guard Guard
}

// Run reads one event and writes the reply, if there is anything to say.
func Run(ctx context.Context, a *app.App, options Options, input io.Reader, output io.Writer) (err error) {
	defer func() {
		// A panic exits with 2, which an agent takes for a refusal.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	var e event
	if err := json.NewDecoder(io.LimitReader(input, maxEventSize)).Decode(&e); err != nil {
		return fmt.Errorf("expected an agent's hook event as JSON on standard input: %w", err)
	}
	// An event without a folder happened in the hook's own.
	if e.Dir, err = filepath.Abs(e.Dir); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	text, err := answer(ctx, a, options, e)
	if text == "" {
		return err
	}
	return errors.Join(err, console.WriteJSON(output, e.replyWith(text)))
}

func answer(ctx context.Context, a *app.App, options Options, e event) (string, error) {
	switch e.Name {
	case sessionStart:
		forgetOldSessions(a)
		return briefing(ctx, a, e.Dir)
	case toolFailed, geminiAfter:
		return recall(ctx, a, e)
	case beforeTool, geminiBefore:
		exempt := func(name string) bool { return name != "" && slices.Contains(a.Config.Hook.Exempt, name) }
		if options.Guard == GuardOff || exempt(options.Agent) || exempt(e.AgentType) {
			return "", nil
		}
		return guard{
			mode: options.Guard, vault: a.Config.Vault, outbox: a.Config.Outbox,
			system: runtime.GOOS, environment: os.Environ(),
		}.refusal(e), nil
	}
	return "", nil
}
