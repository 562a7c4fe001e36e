package drop

import (
	"strconv"
	"strings"
)

// Header is what a producer says about a lesson; empty fields are left out.
type Header struct {
	Subject    string
	Source     string
	Project    string
	Folder     string
	Log        string
	Supersedes string
	Tags       []string
}

// Format writes a drop that Parse reads back exactly. If text has frontmatter of
// its own, the header is merged into it and comes first.
func Format(header Header, text string) []byte {
	var lines strings.Builder
	for _, field := range [][2]string{
		{"subject", header.Subject}, {"source", header.Source}, {"project", header.Project},
		{"folder", header.Folder}, {"log", header.Log}, {"supersedes", header.Supersedes},
		{"tags", strings.Join(header.Tags, ", ")},
	} {
		if key, value := field[0], strings.TrimSpace(field[1]); value != "" {
			if strings.ContainsAny(value, "\r\n") || isQuoted(value) {
				value = strconv.Quote(value)
			}
			lines.WriteString(key + ": " + value + "\n")
		}
	}
	if fields, _ := splitFrontmatter(text); len(fields) > 0 {
		block, body := cutBlock(text)
		lines.WriteString(block)
		text = body
	}
	return []byte("---\n" + lines.String() + "---\n" + strings.TrimRight(text, "\n") + "\n")
}
