// Package llmtest is a scriptable fake Ollama, for testing how vaultd behaves
// when the server or the model misbehaves. It says nothing about quality.
package llmtest

import (
	"encoding/json"
	"hash/fnv"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// The models that a new Server holds.
const (
	Model      = "fake:1b"
	EmbedModel = "fake-embed:latest"
)

const (
	defaultWindow = 4096
	dimensions    = 64
)

// State is the part of a Server that a test may change.
type State struct {
	// Down cuts every connection.
	Down      bool
	Installed []api.ListModelResponse
	Loaded    []api.ProcessModelResponse
	// OneAtATime makes each model that loads evict the others.
	OneAtATime bool
	// Script answers the next prompts, one each; Always answers the rest.
	Script []Responder
	Always Responder
}

// Server is a fake Ollama on a loopback port.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	state    State
	requests []api.GenerateRequest
}

// New starts a server that answers with Sensible. The caller closes it.
func New() *Server {
	s := &Server{state: State{
		Installed: []api.ListModelResponse{{Name: Model, Model: Model, Digest: "1"}, {Name: EmbedModel, Model: EmbedModel, Digest: "2"}},
		Always:    Sensible,
	}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Set changes the server's state.
func (s *Server) Set(change func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

// Requests returns the prompts received so far.
func (s *Server) Requests() []api.GenerateRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var req struct {
		api.GenerateRequest
		Input []string `json:"input"`
	}
	if r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(&req) != nil {
		Status(http.StatusBadRequest, "invalid JSON")(w, r, req.GenerateRequest)
		return
	}
	var respond Responder
	s.Set(func(*State) { respond = s.route(r.URL.Path, req.GenerateRequest, req.Input) })
	respond(w, r, req.GenerateRequest)
}

// route picks the answer under the lock, so that answering may block.
func (s *Server) route(path string, req api.GenerateRequest, input []string) Responder {
	tag := strings.TrimSuffix(req.Model, ":local")
	i := slices.IndexFunc(s.state.Installed, func(m api.ListModelResponse) bool { return m.Name == tag || m.Name == tag+":latest" })
	switch {
	case s.state.Down:
		return Cut("")
	case path == "/api/tags":
		return body(api.ListResponse{Models: slices.Clone(s.state.Installed)})
	case path == "/api/ps":
		return body(api.ProcessResponse{Models: slices.Clone(s.state.Loaded)})
	case i < 0:
		return Status(http.StatusNotFound, "model not found")
	}
	tag = s.state.Installed[i].Name
	switch {
	case path == "/api/show" && tag == EmbedModel:
		return body(api.ShowResponse{Capabilities: []model.Capability{model.CapabilityEmbedding}})
	case path == "/api/show":
		return body(api.ShowResponse{Capabilities: []model.Capability{model.CapabilityCompletion}})
	case path == "/api/embed":
		s.load(tag, req)
		return body(api.EmbedResponse{Embeddings: embed(input)})
	case req.Prompt == "":
		s.unload(tag)
		return body(api.GenerateResponse{Done: true, DoneReason: "unload"})
	}
	s.load(tag, req)
	s.requests = append(s.requests, req)
	if len(s.state.Script) == 0 {
		return s.state.Always
	}
	next := s.state.Script[0]
	s.state.Script = s.state.Script[1:]
	return next
}

func (s *Server) load(tag string, req api.GenerateRequest) {
	window := defaultWindow
	if asked, ok := req.Options["num_ctx"].(float64); ok {
		window = int(asked)
	}
	s.unload(tag)
	if s.state.OneAtATime {
		s.state.Loaded = nil
	}
	s.state.Loaded = append(s.state.Loaded, api.ProcessModelResponse{Name: tag, Model: tag, Size: 1, ContextLength: window})
}

func (s *Server) unload(tag string) {
	s.state.Loaded = slices.DeleteFunc(s.state.Loaded, func(m api.ProcessModelResponse) bool { return m.Name == tag })
}

// embed counts hashed words, so texts that share words come out close.
func embed(texts []string) [][]float32 {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = make([]float32, dimensions)
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			h := fnv.New32a()
			h.Write([]byte(word))
			vectors[i][h.Sum32()%dimensions]++
		}
	}
	return vectors
}
