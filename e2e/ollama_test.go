package e2e

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vaultd/vaultd/pkg/llm/llmtest"
)

type ollamaKey struct{}

func startOllama(env *testscript.Env) {
	server := llmtest.New()
	env.Defer(server.Close)
	env.Values[ollamaKey{}] = server
	env.Setenv("OLLAMA_HOST", server.URL)
}

// ollama scripts the fake server, which holds the model fake:1b.
//
//	ollama down | up | calls N
//	ollama on WORD hang | fail | cut | say TEXT    when a prompt holds WORD
//	ollama sensible
func ollama(ts *testscript.TestScript, _ bool, args []string) {
	server, _ := ts.Value(ollamaKey{}).(*llmtest.Server)
	switch args[0] {
	case "down", "up":
		server.Set(func(state *llmtest.State) { state.Down = args[0] == "down" })
	case "sensible":
		server.Set(func(state *llmtest.State) { state.Always = llmtest.Sensible })
	case "calls":
		calls := 0
		for _, request := range server.Requests() {
			if len(request.Format) > 0 {
				calls++
			}
		}
		if strconv.Itoa(calls) != args[1] {
			ts.Fatalf("want %s questions to the model, have %d", args[1], calls)
		}
	case "on":
		fault := map[string]llmtest.Responder{
			"hang": llmtest.Hang,
			"fail": llmtest.Status(http.StatusInternalServerError, "runner crashed"),
			"cut":  llmtest.Cut(`{"response":"hal`),
			"say":  llmtest.Text(args[len(args)-1]),
		}[args[2]]
		server.Set(func(state *llmtest.State) {
			state.Always = func(w http.ResponseWriter, r *http.Request, request api.GenerateRequest) {
				if strings.Contains(request.Prompt, args[1]) {
					fault(w, r, request)
				} else {
					llmtest.Sensible(w, r, request)
				}
			}
		})
	default:
		ts.Fatalf("unknown: ollama %s", args[0])
	}
}
