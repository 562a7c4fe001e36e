package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/hook"
)

func newHook(e *console.Env) *cobra.Command {
	var agent string
	var guard guardFlag
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer one of an agent's hook events",
		Long: `Answer the hook event on standard input: brief a new session, quote the lesson that
matches a failed tool's error, or guard the vault. vaultctl agents install registers it.`,
		Example: `  echo '{"hook_event_name": "SessionStart", "cwd": "."}' | vaultctl hook
  vaultctl hook --guard all < event.json`,
		RunE: e.Run(func(ctx context.Context, a *app.App, args []string) error {
			mode, rest, err := guard.resolve(args)
			if err != nil {
				return err
			}
			if len(rest) > 0 {
				return fmt.Errorf("unexpected argument %q; see: vaultctl hook --help", rest[0])
			}
			return hook.Run(ctx, a, hook.Options{Agent: agent, Guard: mode}, os.Stdin, os.Stdout)
		}),
	}
	command.Flags().StringVar(&agent, "agent", "", "the `NAME` of the calling agent, which hook.exempt may list")
	guard.bind(command)
	return command
}

// guardFlag is --guard, whose value may be left out.
type guardFlag struct{ mode string }

func (g *guardFlag) bind(command *cobra.Command) {
	command.Flags().StringVar(&g.mode, "guard", "", "refuse direct writes to the vault or, with `all`, any use of it or of graphify-out/")
	command.Flags().Lookup("guard").NoOptDefVal = string(hook.GuardWrites)
}

// resolve returns the mode and the other arguments. A value that follows the flag after
// a space, as in "--guard all", arrives among the arguments.
func (g guardFlag) resolve(args []string) (hook.Guard, []string, error) {
	isMode := func(word string) bool { return word == string(hook.GuardAll) || word == string(hook.GuardWrites) }
	if at := slices.IndexFunc(args, isMode); at >= 0 && g.mode != "" {
		g.mode, args = args[at], slices.Concat(args[:at], args[at+1:])
	}
	mode, err := hook.ParseGuard(g.mode)
	return mode, args, err
}
