package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
)

const private = "words-of-the-drop"

var colour = llm.Question{
	Text:      "Which colour?",
	Schema:    json.RawMessage(`{"type":"object","properties":{"colour":{"enum":["red","blue"]}},"required":["colour"]}`),
	MaxTokens: 10,
}

func start(t *testing.T, change func(*config.Config)) (*llmtest.Server, *llm.Client) {
	t.Helper()
	server := llmtest.New()
	t.Cleanup(server.Close)
	cfg := config.Default()
	cfg.Model, cfg.EmbedModel, cfg.OllamaHost = llmtest.Model, llmtest.EmbedModel, server.URL
	if change != nil {
		change(&cfg)
	}
	client, err := llm.New(cfg)
	must(t, err)
	return server, client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ask(ctx context.Context, c *llm.Client) error {
	var reply struct{ Colour string }
	return c.Read("Subject", private).Ask(ctx, colour, &reply)
}

func waits(err error) bool {
	_, ok := errors.AsType[*llm.UnavailableError](err)
	return ok
}

func TestFailuresBlameTheServerOrTheDrop(t *testing.T) {
	broken := llmtest.Status(http.StatusInternalServerError, private)
	for name, c := range map[string]struct {
		script []llmtest.Responder
		want   error // nil if the drop waits
	}{
		"prose":               {[]llmtest.Responder{llmtest.Text("Sure! " + private)}, llm.ErrBadReply},
		"think block":         {[]llmtest.Responder{llmtest.Text(`<think>` + private + `</think>{"colour":"red"}`)}, llm.ErrBadReply},
		"off the list":        {[]llmtest.Responder{llmtest.Text(`{"colour":"` + private + `"}`)}, llm.ErrBadReply},
		"property missing":    {[]llmtest.Responder{llmtest.Text(`{}`)}, llm.ErrBadReply},
		"out of tokens":       {[]llmtest.Responder{llmtest.Reply(api.GenerateResponse{Response: `{"colour":"red"}`, Done: true, DoneReason: "length"})}, llm.ErrBadReply},
		"never done":          {[]llmtest.Responder{llmtest.Reply(api.GenerateResponse{Response: `{"colour":"red"}`})}, llm.ErrBadReply},
		"overflow":            {[]llmtest.Responder{llmtest.Status(http.StatusBadRequest, "the input length exceeds the context length")}, llm.ErrTooLong},
		"fails on this text":  {[]llmtest.Responder{broken}, llm.ErrBadReply},
		"fails on every text": {[]llmtest.Responder{broken, broken}, nil},
		"busy":                {[]llmtest.Responder{llmtest.Status(http.StatusServiceUnavailable, private)}, nil},
		"busy without a body": {[]llmtest.Responder{llmtest.Status(http.StatusServiceUnavailable, "")}, nil},
		"sign-in":             {[]llmtest.Responder{llmtest.Status(http.StatusUnauthorized, private)}, nil},
		"cut in mid-reply":    {[]llmtest.Responder{llmtest.Cut(private)}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := start(t, nil)
			server.Set(func(s *llmtest.State) { s.Script = c.script })
			err := ask(t.Context(), client)
			if waits(err) != (c.want == nil) || c.want != nil && !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if strings.Contains(err.Error(), private) {
				t.Errorf("the error quotes the drop: %v", err)
			}
			must(t, ask(t.Context(), client))
		})
	}
}

func TestReadyNamesCauseAndRemedy(t *testing.T) {
	for want, change := range map[string]func(*llmtest.State){
		"ollama serve":           func(s *llmtest.State) { s.Down = true },
		"ollama pull fake:1b":    func(s *llmtest.State) { s.Installed = s.Installed[1:] },
		"ollama pull fake-embed": func(s *llmtest.State) { s.Installed = s.Installed[:1] },
		"cloud":                  func(s *llmtest.State) { s.Installed[0].RemoteHost = "https://cloud.example" },
	} {
		server, client := start(t, nil)
		must(t, client.Ready(t.Context()))
		server.Set(change)
		if err := client.Ready(t.Context()); !waits(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCloudTagsAreRefused(t *testing.T) {
	for _, tag := range []string{"big:cloud", "big:120b-CLOUD"} {
		if _, err := llm.New(config.Config{Model: tag, OllamaHost: "http://127.0.0.1:1"}); err == nil {
			t.Errorf("%s was accepted", tag)
		}
	}
}

func TestBuiltinNeedsNoServer(t *testing.T) {
	client, err := llm.New(config.Config{Model: config.Builtin})
	must(t, errors.Join(err, client.Ready(t.Context()), client.Warm(t.Context()), client.Unload(t.Context())))
	if client.Judges() || client.Read("a", "b") != nil {
		t.Error("builtin has a model")
	}
}

func TestCancellingEndsACall(t *testing.T) {
	server, client := start(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	server.Set(func(s *llmtest.State) {
		s.Always = func(w http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
			cancel()
			llmtest.Hang(w, r, req)
		}
	})
	if err := ask(ctx, client); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestQuestionsShareAPrefixAndAreNeverTruncated(t *testing.T) {
	server, client := start(t, nil)
	body := strings.Repeat("Paint dries slowly. ", 500) + "The end."
	r := client.Read("Paint", body)
	_, err := r.Choose(t.Context(), "Which?", []string{"paint", "other"})
	whole := colour
	whole.Whole = true
	must(t, errors.Join(err, r.Ask(t.Context(), colour, new(any)), r.Ask(t.Context(), whole, new(any))))

	sent := server.Requests()
	for i, req := range sent {
		if *req.Truncate || *req.Shift || req.Think.Value != false || !strings.HasSuffix(req.Model, ":local") {
			t.Errorf("request %d is unsafe: %+v", i, req)
		}
	}
	if prefix := llm.Excerpt("Paint", body); !strings.HasPrefix(sent[0].Prompt, prefix) || !strings.HasPrefix(sent[1].Prompt, prefix) {
		t.Error("the questions do not begin with the excerpt")
	}
	if strings.Contains(sent[1].Prompt, "The end.") || !strings.Contains(sent[2].Prompt, body) {
		t.Error("only a whole question shows the whole text")
	}
	if r.Usage.Calls != 3 || r.Usage.OutputTokens == 0 {
		t.Errorf("usage: %+v", r.Usage)
	}
}

func TestALoadedModelIsUsedAsItIsUnlessTheWindowIsSet(t *testing.T) {
	for numCtx, want := range map[int]float64{0: 32768, 2048: 2048} {
		server, client := start(t, func(cfg *config.Config) { cfg.NumCtx = numCtx })
		server.Set(func(s *llmtest.State) {
			s.Loaded = []api.ProcessModelResponse{{Name: llmtest.Model, ContextLength: 32768}}
		})
		must(t, errors.Join(client.Warm(t.Context()), ask(t.Context(), client)))
		for _, req := range server.Requests() {
			if got := req.Options["num_ctx"]; got != want {
				t.Errorf("num_ctx = %d: asked for %v, want %v", numCtx, got, want)
			}
		}
	}
}

func TestUnloadLeavesAnotherToolsModel(t *testing.T) {
	server, client := start(t, nil)
	server.Set(func(s *llmtest.State) { s.Loaded = []api.ProcessModelResponse{{Name: "coder:7b"}} })
	must(t, errors.Join(client.Warm(t.Context()), client.Unload(t.Context())))
	if other, err := client.OtherLoaded(t.Context()); other != "coder:7b" {
		t.Errorf("got %q, %v", other, err)
	}
	server.Set(func(s *llmtest.State) {
		if len(s.Loaded) != 1 {
			t.Errorf("still loaded: %+v", s.Loaded)
		}
	})
}

func TestEmbeddingStopsOnceItIsSeenToEvict(t *testing.T) {
	for _, crowded := range []bool{false, true} {
		server, client := start(t, nil)
		server.Set(func(s *llmtest.State) { s.OneAtATime = crowded })
		probe, err := client.Probe(t.Context())
		must(t, errors.Join(err, client.Warm(t.Context())))
		_, err = client.Embed(t.Context(), []string{"text"})
		if probe.EmbedEvicts != crowded || errors.Is(err, llm.ErrWouldEvict) != crowded {
			t.Errorf("one model at a time = %v: %+v, %v", crowded, probe, err)
		}
	}
}

func TestProbeSeesWhatTheServerLacks(t *testing.T) {
	for _, c := range []struct {
		always                llmtest.Responder
		schema, probabilities bool
	}{
		{llmtest.Sensible, true, true},
		{llmtest.Text(`"baking"`), true, false},
		{llmtest.Text("It is about baking."), false, false},
	} {
		server, client := start(t, nil)
		server.Set(func(s *llmtest.State) { s.Always = c.always })
		p, err := client.Probe(t.Context())
		if err != nil || p.SchemaHonoured != c.schema || p.Probabilities != c.probabilities || p.Window == 0 {
			t.Errorf("got %+v, %v; want %+v", p, err, c)
		}
	}
}

func TestInstalledTellsEmbeddingModelsApart(t *testing.T) {
	server, _ := start(t, nil)
	server.Set(func(s *llmtest.State) { s.Installed = append(s.Installed, api.ListModelResponse{Name: "big:cloud"}) })
	models, err := llm.Installed(t.Context(), server.URL)
	if err != nil || len(models) != 2 || models[0].Embedding || !models[1].Embedding {
		t.Fatalf("got %+v, %v", models, err)
	}
}

func TestAddressReadsWhatOllamaHostMayHold(t *testing.T) {
	for host, want := range map[string]string{
		"":                         "http://127.0.0.1:11434",
		"0.0.0.0":                  "http://127.0.0.1:11434",
		":8080":                    "http://127.0.0.1:8080",
		"::1":                      "http://[::1]:11434",
		`"localhost:8080"`:         "http://localhost:8080",
		"https://gpu.example/base": "https://gpu.example/base",
		"localhost:port":           "",
		"ftp://localhost":          "",
	} {
		if got, err := llm.Address(host); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v; want %q", host, got, err, want)
		}
	}
}
