package index

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/terms"
)

// word is a word of a text. A fact is one that cannot change without
// changing the lesson: a number, a flag, a comparison or a negation.
type word struct {
	text string
	fact bool
}

// wordsOf cuts text into words without case, accents or punctuation, except
// where those matter: -D is not -d, and 1.5 is neither 15 nor -1.5.
func wordsOf(text string) []word {
	words := make([]word, 0, len(text)/5)
	for field := range strings.FieldsFuncSeq(text, isBreak) {
		field = strings.TrimRight(strings.TrimLeft(field, "_'‘"), "._'’")
		switch {
		case isFlag(field), isOperator(field):
			words = append(words, word{field, true})
		case field != "":
			words = appendWords(words, terms.Fold(field))
		}
	}
	return words
}

// appendWords adds the words of a folded field, in which each character of an
// unspaced script is a word.
func appendWords(words []word, field string) []word {
	start := 0
	for i, r := range field {
		if terms.IsUnspaced(r) {
			words = appendWord(words, field[start:i])
			start = i + len(string(r))
			words = append(words, word{field[i:start], strings.ContainsRune(hanFacts, r)})
		}
	}
	return appendWord(words, field[start:])
}

func appendWord(words []word, text string) []word {
	switch {
	case strings.ContainsFunc(text, unicode.IsDigit), isFlag(text):
		return append(words, word{text, true})
	case strings.HasSuffix(text, "n't"), text == "cannot":
		return append(words, word{text: strings.TrimSuffix(text, "n't")}, word{"not", true})
	case strings.HasPrefix(text, "n'"):
		return appendWord(append(words, word{"ne", true}), text[len("n'"):])
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words = append(words, word{part, isFactWord(part)})
	}
	return words
}

func isBreak(r rune) bool {
	switch r {
	case '"', '`', '*', ',', ';', ':', '?', '(', ')', '[', ']', '{', '}', '|':
		return true
	}
	return unicode.IsSpace(r) || r > unicode.MaxASCII && r != '’' && unicode.IsPunct(r)
}

// isFlag recognises -f, --force, +x, !ready and /MIR.
func isFlag(field string) bool {
	name := strings.TrimLeft(field, "-+!/")
	return name != field && name != "" && name[0] <= unicode.MaxASCII && unicode.IsLetter(rune(name[0]))
}

// isOperator leaves out a lone ">", which more often marks a quotation.
func isOperator(field string) bool {
	switch field {
	case "==", "!=", "===", "!==", "<", "<=", ">=", "<>", "&&", ">>":
		return true
	}
	return false
}

// holdsFact reports whether the words that differ at one place of two texts
// include a fact, or a word and its opposite, such as "safe" and "unsafe".
func holdsFact(words []word) bool {
	const nearby = 8
	for i, w := range words {
		around := words[max(0, i-nearby):min(len(words), i+nearby)]
		if w.fact || slices.ContainsFunc(around, func(other word) bool { return negates(other.text, w.text) }) {
			return true
		}
	}
	return false
}

func negates(opposite, text string) bool {
	prefix, ok := strings.CutSuffix(opposite, text)
	return ok && slices.Contains([]string{"un", "in", "im", "il", "ir", "non", "dis", "de", "des", "a"}, prefix)
}

// hanFacts are the Chinese negations and numerals.
const hanFacts = "不没沒无無非未别別勿否禁莫零一二两兩三四五六七八九十百千万萬亿億"

func isFactWord(folded string) bool {
	switch folded {
	case "no", "not", "never", "none", "nor", "neither", "nothing", "nobody", "without", "unless", "non",
		"dont", "doesnt", "cant", "wont", "isnt", "avoid", "always",
		"ne", "pas", "jamais", "sans", "aucun", "aucune", "ni", "rien", "toujours",
		"true", "false", "yes", "off", "enable", "enabled", "disable", "disabled", "vrai", "faux",
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
		"twenty", "thirty", "forty", "fifty", "sixty", "hundred", "thousand", "million", "once", "twice",
		"deux", "trois", "quatre", "cinq", "sept", "huit", "neuf", "dix", "douze", "vingt", "trente", "cent", "mille",
		"ms", "milliseconds", "seconds", "minutes", "hours", "days", "secondes", "heures", "jours",
		"kb", "mb", "gb", "tb", "kib", "mib", "gib", "ko", "mo":
		return true
	}
	return false
}
