package e2e

import (
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vaultd/vaultd/pkg/llm/llmtest"
)

func init() { scriptCommands["asked"] = asked }

// asked TEXT waits until the fake Ollama has had a prompt that holds TEXT.
func asked(ts *testscript.TestScript, _ bool, args []string) {
	server, _ := ts.Value(ollamaKey{}).(*llmtest.Server)
	holdsText := func(request api.GenerateRequest) bool { return strings.Contains(request.Prompt, args[0]) }
	for deadline := time.Now().Add(patience); !slices.ContainsFunc(server.Requests(), holdsText); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("no prompt held %q", args[0])
		}
	}
}
