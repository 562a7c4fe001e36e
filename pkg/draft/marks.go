package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/terms"
)

// marks are the labels with which people open the parts of a lesson, folded.
var marks = []string{
	"context", "background", "problem", "symptom", "symptoms", "issue", "root cause", "cause",
	"fix", "solution", "workaround", "resolution", "reuse", "lesson", "takeaway", "prevention",
	"contexte", "probleme", "symptome", "cause racine", "correctif", "correction", "contournement", "reutilisation", "lecon",
	"背景", "问题", "原因", "根本原因", "解决方案", "解决方法", "修复",
}

// markedHeadings turns each of a drop's own marks, such as "Fix:", into a heading
// of the same words. A drop that has headings already is left as it is.
func markedHeadings(body string) string {
	if len(markdown.Headings([]byte(body))) > 0 {
		return body
	}
	code := markdown.CodeBlocks([]byte(body))
	var result strings.Builder
	offset, previous := 0, ""
	for line := range strings.Lines(body) {
		for len(code) > 0 && code[0].End <= offset {
			code = code[1:]
		}
		inCode := len(code) > 0 && code[0].Start <= offset
		mark, rest, marked := cutMark(line)
		// A wrapped sentence may happen to break before "problem:".
		first, _ := utf8.DecodeRuneInString(mark)
		if inCode || !marked || (unicode.IsLower(first) && strings.TrimSpace(previous) != "") || opensBlock(rest) {
			result.WriteString(line)
		} else {
			if strings.TrimSpace(previous) != "" {
				result.WriteString("\n")
			}
			result.WriteString("## " + mark + "\n")
			if rest != "" {
				result.WriteString("\n" + rest)
			}
		}
		offset, previous = offset+len(line), line
	}
	return strings.TrimRight(result.String(), "\n")
}

// cutMark splits "Fix: text", "**Fix:** text" or "Cause racine : text".
func cutMark(line string) (mark, rest string, ok bool) {
	text, bold := strings.CutPrefix(line, "**")
	colon := strings.IndexAny(text[:min(len(text), 32)], ":：")
	if colon < 0 {
		return "", "", false
	}
	_, width := utf8.DecodeRuneInString(text[colon:])
	mark, rest = strings.TrimRightFunc(text[:colon], unicode.IsSpace), text[colon+width:]
	if bold {
		var closedBefore, closedAfter bool
		if mark, closedBefore = strings.CutSuffix(mark, "**"); !closedBefore {
			rest, closedAfter = strings.CutPrefix(rest, "**")
		}
		if !closedBefore && !closedAfter {
			return "", "", false
		}
	}
	trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
	return mark, trimmed, slices.Contains(marks, terms.Fold(mark)) && (rest == "" || trimmed != rest || width > 1)
}

// opensBlock reports whether text would stop being prose at the start of a line.
func opensBlock(text string) bool {
	return slices.ContainsFunc([]string{"#", ">", "```", "~~~", "<", "---", "|"}, func(opener string) bool { return strings.HasPrefix(text, opener) })
}
