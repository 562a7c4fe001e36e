package draft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

var errUnfaithful = errors.New("it was not faithful")

// The keys sort in the order of the sections, since some servers sort them.
const rewriteSchema = `{"type":"object","properties":{"a_context":{"type":"string"},"b_problem":{"type":"string"},` +
	`"c_root_cause":{"type":"string"},"d_fix":{"type":"string"},"e_reuse":{"type":"string"}},` +
	`"required":["a_context","b_problem","c_root_cause","d_fix","e_reuse"]}`

// rewrite has the model write the five sections, and folds the original beneath them.
func rewrite(ctx context.Context, request Request) (string, error) {
	d, words := request.Drop, request.Words
	var reply struct {
		Context string `json:"a_context"`
		Problem string `json:"b_problem"`
		Cause   string `json:"c_root_cause"`
		Fix     string `json:"d_fix"`
		Reuse   string `json:"e_reuse"`
	}
	err := request.Reading.Ask(ctx, llm.Question{
		Text: "Rewrite this lesson in " + words.Language + " as JSON with five Markdown sections: context, problem, root cause, fix, reuse. " +
			"Copy every code block exactly. Add no fact, number or name. Leave a section empty if the lesson says nothing of it.",
		Schema: json.RawMessage(rewriteSchema), MaxTokens: 300 + len(d.Body)/2, Whole: true,
	}, &reply)
	if err != nil {
		return "", err
	}
	var body, written strings.Builder
	for i, section := range []string{reply.Context, reply.Problem, reply.Cause, reply.Fix, reply.Reuse} {
		if section = strings.TrimSpace(section); section != "" {
			if vault.OpenFence([]byte(section)) != "" {
				return "", fmt.Errorf("%w: it left a code block open", errUnfaithful)
			}
			body.WriteString("## " + words.Sections[i] + "\n\n" + section + "\n\n")
			written.WriteString(section + "\n\n")
		}
	}
	if err := checkFidelity(d.Subject+"\n\n"+d.Body, written.String()); err != nil {
		return "", err
	}
	body.WriteString("> [!quote]- " + words.Original)
	for line := range strings.SplitSeq(d.Body, "\n") {
		body.WriteString("\n> " + line)
	}
	return body.String(), nil
}

// checkFidelity passes a rewrite only if every code block of the original is in
// it, and all its own code, numbers, paths, flags and identifiers are in the original.
func checkFidelity(original, rewritten string) error {
	if !strings.ContainsFunc(rewritten, unicode.IsLetter) {
		return fmt.Errorf("%w: it was empty", errUnfaithful)
	}
	before, after := codeOf(original), codeOf(rewritten)
	if slices.ContainsFunc(before, func(code string) bool { return !slices.Contains(after, code) }) {
		return fmt.Errorf("%w: it lost or changed a code block", errUnfaithful)
	}
	// What lies between backticks is code, as is a fence's text.
	for i, span := range strings.Split(withoutCode(rewritten), "`") {
		if i%2 == 1 {
			after = append(after, span)
		}
	}
	for _, active := range []string{"<%", "[[", "![", "$=", "dataview", "<iframe", "<img", "<script", "think>", "<!--"} {
		if strings.Contains(rewritten, active) {
			after = append(after, active)
		}
	}
	flat := strings.Join(strings.Fields(original), " ")
	if slices.ContainsFunc(after, func(code string) bool { return !strings.Contains(flat, strings.Join(strings.Fields(code), " ")) }) {
		return fmt.Errorf("%w: it added code or markup", errUnfaithful)
	}
	known := map[string]bool{}
	for _, word := range literals(original) {
		known[word] = true
	}
	if slices.ContainsFunc(literals(rewritten), func(word string) bool { return isExact(word) && !known[word] }) {
		return fmt.Errorf("%w: it added a number, path, flag or identifier", errUnfaithful)
	}
	return nil
}

func codeOf(text string) []string {
	var code []string
	for _, block := range markdown.CodeBlocks([]byte(text)) {
		code = append(code, strings.TrimSpace(block.Code))
	}
	return code
}

func withoutCode(text string) string {
	for _, block := range slices.Backward(markdown.CodeBlocks([]byte(text))) {
		text = text[:block.Start] + text[block.End:]
	}
	return text
}

// literals cuts text into words, keeping the punctuation inside a path or a number.
func literals(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(`_-./\:~$@`, r)
	})
	for i, word := range words {
		words[i] = strings.TrimLeft(strings.TrimRight(word, ".:_-"), "_")
	}
	return words
}

// isExact reports whether a word is one that must not be paraphrased.
func isExact(word string) bool {
	runes := []rune(word)
	if len(runes) == 0 || word == "e.g" || word == "i.e" || word == "and/or" || word == "et/ou" {
		return false
	}
	return runes[0] == '-' || strings.ContainsAny(word, `0123456789_./\:~$@`) || slices.ContainsFunc(runes[1:], unicode.IsUpper)
}
