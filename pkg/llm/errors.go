package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/ollama/ollama/api"
)

// No error of this package quotes the server: a cut connection turns half a
// reply, and with it a drop's words, into the text of the client's error.
var (
	// ErrBadReply is a failure that counts against the drop: the reply was
	// prose, cut off or off the list, or the request broke the server.
	ErrBadReply = errors.New("the model's reply was unusable")
	// ErrTooLong is the ErrBadReply of a prompt that does not fit the window.
	ErrTooLong = fmt.Errorf("%w: the text does not fit the model's window; raise num_ctx", ErrBadReply)
	// ErrWouldEvict means that the server cannot hold both models at once.
	ErrWouldEvict = errors.New("embedding would push the resident model out of memory; set OLLAMA_MAX_LOADED_MODELS to 2 or more")
)

// UnavailableError is a failure that is not the drop's fault, so the drop waits.
type UnavailableError struct {
	Cause  string
	Remedy string
}

// Error gives the cause, then the remedy.
func (e *UnavailableError) Error() string { return e.Cause + "; " + e.Remedy }

func badReply(why string) error { return fmt.Errorf("%w: %s", ErrBadReply, why) }

func missing(tag string) error {
	return &UnavailableError{
		Cause:  fmt.Sprintf("the model %s is not installed", tag),
		Remedy: fmt.Sprintf("run `ollama pull %s`", tag),
	}
}

func (c *Client) unavailable(how string) error {
	return &UnavailableError{
		Cause:  fmt.Sprintf("Ollama at %s %s", c.host, how),
		Remedy: "check that `ollama serve` is running, and read its log",
	}
}

// explain turns the error of a request about the model tag into one of ours.
func (c *Client) explain(ctx context.Context, tag string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return c.unavailable("took too long to answer")
	}
	if _, ok := errors.AsType[api.AuthorizationError](err); ok {
		return c.unavailable("asks for a sign-in")
	}
	status, ok := errors.AsType[api.StatusError](err)
	switch {
	case !ok:
		return c.unavailable("is not reachable")
	case status.StatusCode == http.StatusNotFound && tag != "":
		return missing(tag)
	case status.StatusCode == http.StatusServiceUnavailable, status.StatusCode == http.StatusTooManyRequests:
		return c.unavailable("is busy")
	default:
		return c.unavailable(fmt.Sprintf("answered with HTTP status %d", status.StatusCode))
	}
}

// isOverflow recognises the refusal of a long text, whose wording differs by version.
func isOverflow(err error) bool {
	status, _ := errors.AsType[api.StatusError](err)
	worded, _ := regexp.MatchString(`(?i)context|too long|exceed`, status.ErrorMessage)
	return worded && status.StatusCode == http.StatusBadRequest
}

// blame decides whether a failed prompt is the fault of its text. It is, if
// the server goes on to answer a harmless prompt.
func (c *Client) blame(ctx context.Context, err error) error {
	if isOverflow(err) {
		return ErrTooLong
	}
	status, answered := errors.AsType[api.StatusError](err)
	refused := answered && (status.StatusCode == http.StatusBadRequest || status.StatusCode == http.StatusInternalServerError)
	if refused && c.Warm(ctx) == nil {
		return badReply(fmt.Sprintf("the server failed on this text with HTTP status %d", status.StatusCode))
	}
	return c.explain(ctx, c.model, err)
}
