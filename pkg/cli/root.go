// Package cli is the command line of vaultctl: flags in, reports out. What the
// commands do is in package app.
package cli

import (
	"context"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/console"
)

// Vaultctl runs vaultctl and returns its exit code.
func Vaultctl() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process
	return console.Execute(ctx, NewVaultctl())
}

// NewVaultctl returns the tree of commands.
func NewVaultctl() *cobra.Command {
	root, e := console.NewRoot("vaultctl")
	root.Short = "Drop lessons, review the doubtful ones, and find them again"
	root.Example = `  vaultctl init --vault ~/Notes
  echo "git rebase --onto moves a branch." | vaultctl drop --subject "Move a branch"
  vaultctl status`
	for _, group := range []struct {
		title    string
		commands [][]*cobra.Command
	}{
		{"Every day:", [][]*cobra.Command{dailyCommands(e), recallCommands(e)}},
		{"Links:", [][]*cobra.Command{linkCommands(e)}},
		{"Set-up and care:", [][]*cobra.Command{careCommands(e), historyCommands(e), evalCommands(e)}},
		{"Coding agents:", [][]*cobra.Command{agentCommands(e)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, commands := range group.commands {
			for _, command := range commands {
				command.GroupID = group.title
				root.AddCommand(command)
			}
		}
	}
	return root
}

func dailyCommands(e *console.Env) []*cobra.Command {
	return []*cobra.Command{newDrop(e), newStatus(e), newReview(e)}
}

func careCommands(e *console.Env) []*cobra.Command {
	return []*cobra.Command{newInit(e), newDoctor(e), newLog(e), newSweep(e), newPause(e), newResume(e)}
}
