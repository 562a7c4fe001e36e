package drop

import (
	"slices"
	"strings"
	"unicode"

	"github.com/adrg/frontmatter"
)

// splitFrontmatter returns a drop's fields and the rest. A line of the block
// that is no field goes to the top of the body, and a block that is only prose
// between two rules is body altogether.
func splitFrontmatter(text string) ([]Field, string) {
	block, body := cutBlock(text)
	var fields []Field
	var stray strings.Builder
	for lines := slices.Collect(strings.Lines(block)); len(lines) > 0; {
		key, value, ok := cutKey(lines[0])
		length := 1
		if ok {
			for length < len(lines) && continues(lines[length]) {
				length++
			}
			fields = append(fields, newField(key, value, strings.Join(lines[1:length], "")))
		} else if strings.TrimSpace(lines[0]) != "" {
			stray.WriteString(lines[0])
		}
		lines = lines[length:]
	}
	switch {
	case stray.Len() == 0:
		return fields, body
	case slices.ContainsFunc(fields, func(f Field) bool { return isScalarKey(f.Key) || strings.EqualFold(f.Key, "tags") }):
		return fields, stray.String() + "\n" + body
	}
	return nil, text
}

// cutBlock finds the text between the opening "---" lines. The library takes an
// indented rule for the closing one, so it reads a copy in which those are hidden.
func cutBlock(text string) (block, body string) {
	hidden := strings.NewReplacer(" ---", " ___", "\t---", "\t___").Replace(text)
	var size int
	measure := frontmatter.NewFormat("---", "---", func(data []byte, _ any) error {
		size = len(data)
		return nil
	})
	rest, err := frontmatter.MustParse(strings.NewReader(hidden), nil, measure)
	if err != nil {
		return "", text
	}
	_, opened, _ := strings.Cut(text, "---")
	_, inside, _ := strings.Cut(opened, "\n")
	return inside[:size], text[len(text)-len(rest):]
}

// cutKey splits "key: rest of line". French typing puts a space before the colon.
func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(strings.TrimRight(line, "\n"), ":")
	key = strings.Trim(strings.TrimRightFunc(key, unicode.IsSpace), `"'`)
	if isScalarKey(strings.TrimSpace(key)) {
		return strings.TrimSpace(key), strings.TrimSpace(value), ok
	}
	wordlike := key != "" && key[0] != ' ' && key[0] != '-' && strings.Count(key, " ") < 3 && len(key) <= maxKeyBytes &&
		!strings.ContainsFunc(key, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-. ", r)
		})
	return key, strings.TrimSpace(value), ok && wordlike && (value == "" || unicode.IsSpace(rune(value[0])))
}

func continues(line string) bool {
	return line == "\n" || line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line, "- ")
}

// isScalarKey lists the keys that never take a list, so "[WIP] x" and "[[Atlas]]" are text.
func isScalarKey(key string) bool {
	switch strings.ToLower(key) {
	case "subject", "title", "source", "project", "folder", "log", "supersedes":
		return true
	}
	return false
}
