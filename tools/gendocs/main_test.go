package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/cli"
	"github.com/vaultd/vaultd/pkg/daemoncli"
)

func TestPagesAreCurrent(t *testing.T) {
	for name, want := range pages() {
		if got, err := os.ReadFile(filepath.Join("..", "..", name)); err != nil || string(got) != want {
			t.Errorf("%s is out of date; run: make docs", name)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := []*cobra.Command{cli.NewVaultctl(), daemoncli.NewVaultd()}; len(commands) > 0; commands = commands[1:] {
		if commands[0].Runnable() && commands[0].Example == "" {
			t.Errorf("%s has no example", commands[0].CommandPath())
		}
		commands = append(commands, commands[0].Commands()...)
	}
}
