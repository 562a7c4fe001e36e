package llmtest

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/ollama/ollama/api"
)

// Responder answers one prompt.
type Responder func(w http.ResponseWriter, r *http.Request, req api.GenerateRequest)

// Sensible answers with the least that the schema allows. Of an enum it takes
// the value that the prompt mentions most, the last one in a tie.
func Sensible(w http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
	var schema jsonschema.Schema
	if json.Unmarshal(req.Format, &schema) != nil {
		Text("Hello")(w, r, req)
		return
	}
	text, _ := json.Marshal(instance(&schema, strings.ToLower(req.Prompt)))
	reply := finished(string(text), req)
	if req.Logprobs {
		token := api.TokenLogprob{Token: string(text), Logprob: math.Log(0.9)}
		reply.Logprobs = []api.Logprob{{TokenLogprob: token, TopLogprobs: []api.TokenLogprob{token}}}
	}
	body(reply)(w, r, req)
}

// Text answers with a complete reply, without token probabilities.
func Text(text string) Responder {
	return func(w http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		body(finished(text, req))(w, r, req)
	}
}

// Reply answers with exactly this.
func Reply(reply api.GenerateResponse) Responder { return body(reply) }

// Status fails with an HTTP status. An empty message leaves the body empty.
func Status(code int, message string) Responder {
	return func(w http.ResponseWriter, r *http.Request, req api.GenerateRequest) {
		w.WriteHeader(code)
		if message != "" {
			body(map[string]string{"error": message})(w, r, req)
		}
	}
}

// Cut sends the start of a reply and drops the connection.
func Cut(partial string) Responder {
	return func(w http.ResponseWriter, _ *http.Request, _ api.GenerateRequest) {
		if partial != "" {
			_, _ = io.WriteString(w, `{"response":"`+partial)
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

// Hang answers nothing until the client gives up.
func Hang(_ http.ResponseWriter, r *http.Request, _ api.GenerateRequest) { <-r.Context().Done() }

func body(value any) Responder {
	return func(w http.ResponseWriter, _ *http.Request, _ api.GenerateRequest) {
		_ = json.NewEncoder(w).Encode(value)
	}
}

func finished(text string, req api.GenerateRequest) api.GenerateResponse {
	const bytesPerToken = 4
	return api.GenerateResponse{
		Response: text, Done: true, DoneReason: "stop",
		Metrics: api.Metrics{PromptEvalCount: len(req.Prompt)/bytesPerToken + 1, EvalCount: len(text)/bytesPerToken + 1},
	}
}

func instance(schema *jsonschema.Schema, prompt string) any {
	if len(schema.Enum) > 0 {
		mentions := func(v any) int { return strings.Count(prompt, strings.ToLower(fmt.Sprint(v))) }
		best := schema.Enum[0]
		for _, v := range schema.Enum {
			if mentions(v) >= mentions(best) {
				best = v
			}
		}
		return best
	}
	switch schema.Type {
	case "object":
		object := map[string]any{}
		for name, property := range schema.Properties {
			object[name] = instance(property, prompt)
		}
		return object
	case "array":
		items := []any{}
		for schema.MinItems != nil && len(items) < *schema.MinItems {
			items = append(items, instance(schema.Items, prompt))
		}
		return items
	case "integer", "number":
		if schema.Minimum != nil {
			return *schema.Minimum
		}
		return 0
	case "boolean":
		return false
	default:
		return "text"
	}
}
