package hook

import (
	"encoding/json"
	"strings"
)

// Event names. Gemini CLI has its own for the two that concern tools.
const (
	sessionStart = "SessionStart"
	beforeTool   = "PreToolUse"
	toolFailed   = "PostToolUseFailure"
	geminiBefore = "BeforeTool"
	geminiAfter  = "AfterTool"
)

// event is what an agent writes to a hook's standard input.
type event struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	Dir       string `json:"cwd"`
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Tool string `json:"tool_name"`
	// Input and Response take their shape from the tool.
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`

	Error       string `json:"error"`
	Interrupted bool   `json:"is_interrupt"`
}

// failure returns what a failed tool printed, or "" if it did not fail.
func (e event) failure() string {
	if e.Interrupted {
		return ""
	}
	if e.Name == toolFailed {
		return e.Error
	}
	var response struct {
		Content string `json:"llmContent"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	_ = json.Unmarshal(e.Response, &response) // Content that is no text holds no error.
	// Gemini CLI's shell mentions the exit code only when it is not zero.
	if e.Tool == "run_shell_command" && strings.Contains(response.Content, "\nExit Code: ") {
		return response.Content
	}
	return response.Error.Message
}

// reply is what a hook writes to standard output.
type reply struct {
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Specific *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event    string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// replyWith puts text in the form that the event's sender reads: before a tool runs
// it is a refusal, and otherwise context for the model.
func (e event) replyWith(text string) reply {
	switch e.Name {
	case geminiBefore:
		return reply{Decision: "deny", Reason: text}
	case beforeTool:
		return reply{Specific: &specific{Event: e.Name, Decision: "deny", Reason: text}}
	default:
		return reply{Specific: &specific{Event: e.Name, Context: text}}
	}
}
