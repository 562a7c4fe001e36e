package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences returns the sentences of body's paragraphs and list items, in
// order. Each is an exact substring, so a wrapped one holds line breaks.
// Headings, tables, code blocks and quotations are left out.
func Sentences(body []byte) []string {
	var sentences []string
	for _, passage := range Prose(body) {
		if !passage.isParagraph || passage.isQuoted {
			continue
		}
		for at := 0; at < len(passage.Text); {
			end := at + sentenceLength(passage.Text[at:])
			if bytes.ContainsFunc(passage.Text[at:end], unicode.IsLetter) {
				sentences = append(sentences, string(bytes.TrimSpace(body[passage.Start+at:passage.Start+end])))
			}
			at = end
		}
	}
	return sentences
}

const (
	spacedStops    = ".!?…"
	fullWidthStops = "。！？"
	// closers may trail a sentence's stop and still belong to it.
	closers = spacedStops + fullWidthStops + `"')*_”’»」』）`
)

func sentenceLength(text []byte) int {
	for at := 0; ; {
		i := bytes.IndexAny(text[at:], spacedStops+fullWidthStops)
		if i < 0 {
			return len(text)
		}
		stop, _ := utf8.DecodeRune(text[at+i:])
		rest := bytes.TrimLeft(text[at+i:], closers)
		// French puts a space before its closing quotation mark.
		if afterQuote, ok := bytes.CutPrefix(bytes.TrimLeft(rest, " \u00a0\u202f"), []byte("»")); ok {
			rest = afterQuote
		}
		isAbbreviated := stop == '.' && endsInAbbreviation(text[:at+i])
		at = len(text) - len(rest)
		if strings.ContainsRune(fullWidthStops, stop) || !isAbbreviated && opensSentence(rest) {
			return at
		}
	}
}

// opensSentence reports whether text is a space and then no lower-case letter.
func opensSentence(text []byte) bool {
	word := bytes.TrimLeftFunc(text, unicode.IsSpace)
	first, _ := utf8.DecodeRune(word)
	return len(word) < len(text) && !unicode.IsLower(first)
}

func endsInAbbreviation(text []byte) bool {
	tail := text[max(0, len(text)-8):]
	switch strings.ToLower(string(tail[bytes.LastIndexAny(tail, " \n(")+1:])) {
	case "e.g", "i.e", "cf", "vs", "ex", "p.ex", "fig", "mr", "mrs", "dr", "mme":
		return true
	}
	return false
}
