// Package console is what the commands of both programs share: the common flags,
// reports as text or JSON, questions at a terminal, and exit codes.
package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/plain"
)

// Version is set by the linker in a release.
var Version string

// ErrReported makes a command fail without more words: its report has said why.
var ErrReported = errors.New("see the report")

// Env is the common flags of one run.
type Env struct {
	Flags config.Flags
	JSON  bool
}

// NewRoot returns a program's root command, with the common flags bound to an Env.
func NewRoot(name string) (*cobra.Command, *Env) {
	version := Version
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	e := new(Env)
	root := &cobra.Command{Use: name, Version: cmp.Or(version, "(devel)"), SilenceErrors: true, SilenceUsage: true}
	flags := root.PersistentFlags()
	flags.StringVar(&e.Flags.Config, "config", "", "read settings from `FILE` (default: $VAULTD_CONFIG, else vaultd/config.toml in your config folder)")
	flags.StringVar(&e.Flags.Outbox, "outbox", "", "use the outbox `DIR` instead of the configured one")
	flags.BoolVar(&e.JSON, "json", false, "report as JSON")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see: %s --help", err, command.CommandPath())
	})
	return root, e
}

// Execute runs a program and turns its error into a message and an exit code.
// The code is never 2, which an agent takes from a hook as an order to block.
func Execute(ctx context.Context, root *cobra.Command) int {
	cobra.MousetrapHelpText = "" // Explorer may start the daemon at logon
	err := root.ExecuteContext(ctx)
	switch asJSON, _ := root.PersistentFlags().GetBool("json"); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return 130
	case errors.Is(err, ErrReported):
	case asJSON:
		_ = WriteJSON(os.Stderr, struct {
			Error string `json:"error"`
		}{drop.Redact(err.Error())})
	default:
		fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), plain.Text(drop.Redact(err.Error())))
	}
	return 1
}

// Run adapts a command's body: it opens the App before and closes it after.
func (e *Env) Run(body func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a, err := app.Open(e.Flags)
		if err != nil {
			return err
		}
		defer a.Close()
		a.Progress = Progress("Indexing")
		return body(command.Context(), a, args)
	}
}

// Report prints value as JSON under --json, and otherwise what text writes, made
// safe for a terminal.
func (e *Env) Report(value any, text func(w io.Writer)) error {
	if e.JSON {
		return WriteJSON(os.Stdout, value)
	}
	var report strings.Builder
	text(&report)
	_, err := os.Stdout.WriteString(plain.Text(report.String()))
	return err
}

// WriteJSON writes one value on one line.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
