package llm

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/markdown"
)

// Reading is most of what a drop costs on a CPU, and the opening of a note is
// what tells its topic, so the model sees a short excerpt.
const (
	subjectBytes = 160
	excerptBytes = 560
	codeBytes    = 120      // of each code block
	scannedBytes = 16 << 10 // of the body, to fill the excerpt
)

var addresses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(https?://[^)\s]*\)|https?://\S+`)
})

// Excerpt returns the subject and the start of body, without web addresses,
// long code or runs of white space.
func Excerpt(subject, body string) string {
	body = cut(body, scannedBytes)
	var text strings.Builder
	at := 0
	for _, block := range markdown.CodeBlocks([]byte(body)) {
		text.WriteString(body[at:max(at, block.Start)])
		text.WriteString(" ```" + block.Language + " " + cut(squeeze(block.Code), codeBytes) + " ``` ")
		at = max(at, block.End)
	}
	text.WriteString(body[at:])
	compact := squeeze(addresses().ReplaceAllString(text.String(), ""))
	return "# " + cut(squeeze(subject), subjectBytes) + "\n" + cut(compact, excerptBytes)
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// cut shortens s to at most limit bytes, between words if a space is near.
func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexByte(s[:limit], ' '); space > limit*3/4 {
		limit = space
	}
	return strings.ToValidUTF8(s[:limit], "")
}
