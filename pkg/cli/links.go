package cli

import (
	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/console"
)

func linkCommands(*console.Env) []*cobra.Command { return nil }
