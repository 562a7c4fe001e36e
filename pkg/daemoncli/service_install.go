package daemoncli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/service"
)

// startPatience is how long a started service has to show itself.
const startPatience = 20 * time.Second

const windowsNeeds = `A Windows service runs as you, so installing it needs a terminal opened with "Run as administrator"
and your password. A logon task needs neither, and runs while you are signed in`

func newServiceInstall(e *console.Env) *cobra.Command {
	var linger, logonTask bool
	command := &cobra.Command{
		Use:     "install",
		Short:   "Register the service, start it, and confirm that it can read the vault",
		Example: "  vaultd service install\n  vaultd service install --linger",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			spec, err := serviceSpec(e, a, logonTask)
			if err != nil {
				return err
			}
			manager, err := service.Install(spec)
			if err != nil {
				return err
			}
			if err := startService(ctx, a, manager); err != nil {
				return fmt.Errorf("the service is installed, but %w", err)
			}
			notes := []string{"It can read the vault " + a.Config.Vault + "."}
			if blocked := a.Bulletin().Blocked; blocked != "" {
				notes = append(notes, "Drops wait for now: "+blocked)
			}
			if runtime.GOOS == "linux" {
				notes = append(notes, offerLinger(spec.Account, linger))
			}
			return reportService(e, manager, notes...)
		}),
	}
	command.Flags().BoolVar(&linger, "linger", false, "on Linux, start at boot and keep running after logout")
	command.Flags().BoolVar(&logonTask, "logon-task", false, "on Windows, install a task that starts at logon and needs no elevation")
	return command
}

func serviceSpec(e *console.Env, a *app.App, logonTask bool) (service.Spec, error) {
	program, programErr := os.Executable()
	account, accountErr := user.Current()
	if err := errors.Join(a.Vault.Check(), programErr, accountErr); err != nil {
		return service.Spec{}, err
	}
	spec := service.Spec{Executable: program, Arguments: e.Options(a.Config), Account: account.Username, LogonTask: logonTask}
	// A config written by hand may lean on these.
	spec.Env = map[string]string{}
	for _, name := range []string{"OBSIDIAN_VAULT", "OLLAMA_HOST", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR"} {
		if value := os.Getenv(name); value != "" {
			spec.Env[name] = value
		}
	}
	if runtime.GOOS != "windows" || logonTask {
		return spec, nil
	}
	if !console.Interactive() {
		return spec, fmt.Errorf("run this at a terminal, or add --logon-task.\n%s", windowsNeeds)
	}
	if spec.LogonTask = console.Confirm(windowsNeeds+".\nInstall a logon task instead?", false); spec.LogonTask {
		return spec, nil
	}
	fmt.Printf("Password of %s: ", spec.Account)
	password, err := term.ReadPassword(int(os.Stdin.Fd()))
	fmt.Println()
	spec.Password = string(password)
	return spec, err
}

// offerLinger returns a line on what happens at logout.
func offerLinger(account string, wanted bool) string {
	if !service.Lingers(account) {
		if !wanted && !console.Confirm("Start at boot and keep running after you log out?", false) {
			return "It stops when you log out; to change that, run: loginctl enable-linger"
		}
		if err := service.EnableLinger(account); err != nil {
			return fmt.Sprintf("It stops when you log out (%v); run: sudo loginctl enable-linger %s", err, account)
		}
	}
	return "It starts at boot and keeps running after you log out."
}

// startService returns once the daemon itself has shown that it can read the vault: the
// service may lack rights that this process has.
func startService(ctx context.Context, a *app.App, manager service.Manager) error {
	switch state, err := manager.State(); {
	case err != nil, state == service.Running:
		return err
	case state == service.NotInstalled:
		return errNoService
	case a.Running():
		return fmt.Errorf("another vaultd (pid %d) is running; stop it, then run: vaultd service start", a.Bulletin().PID)
	}
	earlier := a.Bulletin().PID
	if err := manager.Start(); err != nil {
		return fmt.Errorf("it did not start: %w; %s", err, service.Remedy())
	}
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); {
		if bulletin := a.Bulletin(); bulletin.PID != earlier && a.Running() {
			if strings.Contains(bulletin.Blocked, a.Config.Vault) {
				return fmt.Errorf("it cannot read the vault: %s", bulletin.Blocked)
			}
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return fmt.Errorf("it has not opened the vault after %s; see %s, or %s", startPatience, a.Config.LogFile(), service.Remedy())
}
