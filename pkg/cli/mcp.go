package cli

import (
	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/mcpserver"
)

func newMCP(e *console.Env) *cobra.Command {
	var readOnly bool
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the vault's memory to an agent, over MCP on standard input and output",
		Example: "  claude mcp add --scope user vaultd -- vaultctl mcp\n  vaultctl mcp --read-only",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return mcpserver.Serve(command.Context(), mcpserver.Options{Flags: e.Flags, Version: command.Root().Version, ReadOnly: readOnly})
		},
	}
	command.Flags().BoolVar(&readOnly, "read-only", false, "leave out the tools that write")
	return command
}
