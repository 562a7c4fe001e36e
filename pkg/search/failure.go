package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	maxFailureBytes = 32 << 10
	maxLineBytes    = 400
	maxMessages     = 4
	// shortOutput is the number of lines up to which any may be the message.
	shortOutput = 2
)

// message is a line of a tool's output that says what went wrong.
type message []messageTerm

type messageTerm struct {
	stem string
	// clause numbers the parts of the line, such as the layers of a wrapped error.
	clause int
	// weight is 1 for a word that no other note has, and less for a common one.
	weight float64
	minor  bool
	// variable marks what changes from one occurrence of the error to the next:
	// a path, a number or a quoted name.
	variable bool
	// code marks an error's own name, such as EADDRINUSE or TS2345.
	code bool
}

var (
	colours    = pattern(`\x1b\[[0-9;]*[A-Za-z]`)
	errorCodes = pattern(`\b(E[A-Z]{5,}|ERR_[A-Z_]+|[A-Z]{1,4}-?\d{4,5})\b`)
	clauseEnds = pattern(`[:;,.](\s|$)| - |[()：，]`)
	// stockPhrases end errors of every kind, and so tell none from another.
	stockPhrases = pattern(`(?i)no such file or directory|command not found|traceback \(most recent call last\)`)
	// particulars are quoted names, paths, addresses, file names and numbers.
	particulars = pattern(`\B'[^' ]*'|"[^" ]*"|\x60[^\x60' ]*[\x60']|‘[^’]*’|«[^»]*»|[!-~]*[/\\@][!-~]*|[\w-]+\.\w{1,4}\b(:\d+)*|\b\d[\w.]*`)
)

// pattern compiles on first use, since most runs of the hook need none.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// messages picks from a tool's output the lines that may state its error: the
// first and the last that sound like one.
func messages(output string) (found []message) {
	var lines, alarming []string
	for line := range strings.Lines(colours().ReplaceAllString(ends(output, maxFailureBytes), "")) {
		line = strings.TrimSpace(line[:min(len(line), maxLineBytes)])
		if line == "" || strings.HasPrefix(line, "Exit code ") || slices.Contains(alarming, line) {
			continue
		}
		lines = append(lines, line)
		if slices.ContainsFunc(terms.Split(line), isAlarm) {
			alarming = append(alarming, line)
		}
	}
	if len(lines) <= shortOutput {
		alarming = lines
	}
	if len(alarming) > maxMessages {
		alarming = slices.Delete(alarming, maxMessages/2, len(alarming)-maxMessages/2)
	}
	var stemmer terms.Stemmer
	for _, line := range alarming {
		found = append(found, newMessage(line, &stemmer))
	}
	return found
}

func newMessage(line string, stemmer *terms.Stemmer) (m message) {
	line = stockPhrases().ReplaceAllString(line, "")
	codes := errorCodes().FindAllString(line, -1)
	clause := 0
	add := func(text string, variable bool) {
		for i, part := range clauseEnds().Split(text, -1) {
			clause += min(i, 1)
			for _, term := range terms.Split(part) {
				m = append(m, messageTerm{
					stem:     stemmer.Stem(term),
					clause:   clause,
					minor:    terms.IsFunctionWord(term) || !strings.ContainsFunc(term, unicode.IsLetter),
					variable: variable,
					code:     !isAlarm(term) && slices.Contains(codes, strings.ToUpper(term)),
				})
			}
		}
	}
	at := 0
	for _, span := range particulars().FindAllStringIndex(line, -1) {
		add(line[at:span[0]], false)
		add(line[span[0]:span[1]], true)
		at = span[1]
	}
	add(line[at:], false)
	return m
}

func isAlarm(term string) bool {
	switch term {
	case "err", "fatal", "panic", "fail", "fails", "failed", "failure", "cannot", "not", "no", "t", "unable", "denied", "refused",
		"invalid", "unknown", "undefined", "unexpected", "unsupported", "unrecognized", "missing", "illegal", "forbidden", "rejected",
		"already", "exceeded", "timeout", "timed", "aborted", "killed", "fault", "too", "bad", "conflict", "must", "expected",
		"erreur", "echec", "impossible", "introuvable", "refuse", "refusee", "pas",
		"错误", "失败", "无法", "异常", "拒绝", "不到":
		return true
	}
	return strings.HasSuffix(term, "error") || strings.HasSuffix(term, "exception")
}
