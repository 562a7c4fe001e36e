package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["mcp"] = callMCP }

// mcp [--read-only] [TOOL JSON] calls one tool of vaultctl mcp, or lists them all, through
// a client that shares no code with the server. A tool's error goes to stderr.
func callMCP(ts *testscript.TestScript, neg bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	words := []string{"mcp"}
	if len(args) > 0 && strings.HasPrefix(args[0], "--") {
		words, args = append(words, args[0]), args[1:]
	}
	var environment []string
	for _, pair := range homeVariables(ts.Getenv("HOME")) {
		environment = append(environment, pair[0]+"="+pair[1])
	}
	session, err := client.NewStdioMCPClientWithOptions("vaultctl", environment, words, transport.WithCommandFunc(
		func(ctx context.Context, program string, environment, words []string) (*exec.Cmd, error) {
			command := exec.CommandContext(ctx, program, words...)
			command.Dir = ts.MkAbs(".")
			command.Env = slices.Concat(command.Environ(), environment)
			return command, nil
		}))
	ts.Check(err)
	defer func() { ts.Check(session.Close()) }()
	_, err = session.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "e2e", Version: "1"}}})
	ts.Check(err)

	if len(args) == 0 {
		listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
		ts.Check(err)
		for _, tool := range listed.Tools {
			fmt.Fprint(ts.Stdout(), tool.Name, " ")
		}
		return
	}
	result, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])}})
	ts.Check(err)
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError != neg {
		ts.Fatalf("the tool answered: %s", text)
	}
	stdout, stderr := ts.Stdout(), ts.Stderr()
	if neg {
		stdout = stderr
	}
	fmt.Fprintln(stdout, text)
}
