package draft

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// maxAdded is how many tags vaultd adds to the producer's and the folder's.
const maxAdded = 3

// chooseTags returns the producer's tags, the folder's, and then a few more: the
// vault's own first. A new tag must be a word that the drop dwells on.
func chooseTags(request Request, suggested []string) []string {
	d, vocabulary := request.Drop, request.Vocabulary
	var tags []string
	add := func(text string) {
		tag := asTag(text)
		if tag != "" && !slices.ContainsFunc(tags, func(had string) bool { return strings.EqualFold(had, tag) }) {
			tags = append(tags, tag)
		}
	}
	for _, tag := range d.Tags {
		add(tag)
	}
	add(vault.Fold(path.Base(request.Topic)))
	limit := len(tags) + maxAdded

	mentions := countMentions(d.Subject, d.Body)
	var known, coined []string
	for _, text := range suggested {
		tag := asTag(vault.Fold(text))
		forms := []string{tag, tag + "s", strings.TrimSuffix(tag, "s")}
		if i := slices.IndexFunc(forms, func(form string) bool { return vocabulary[form] > 0 }); i >= 0 {
			known = append(known, forms[i])
		} else if mentions[tag] >= strongMention && len(tag) > 2 && !slices.ContainsFunc(strings.Split(tag, "-"), terms.IsFunctionWord) {
			coined = append(coined, tag)
		}
	}
	maps.DeleteFunc(mentions, func(word string, count int) bool { return count < strongMention || vocabulary[word] == 0 })
	mentioned := slices.SortedFunc(maps.Keys(mentions), func(a, b string) int {
		return cmp.Or(mentions[b]-mentions[a], strings.Compare(a, b))
	})
	for _, tag := range slices.Concat(known, mentioned, coined) {
		if len(tags) < limit {
			add(tag)
		}
	}
	return tags
}

// strongMention is reached by the subject, by a fence's language, or by repetition.
const strongMention = 3

// countMentions counts words and pairs of words, spelt as tags would be.
func countMentions(subject, body string) map[string]int {
	body = body[:min(len(body), describedBytes)]
	mentions := map[string]int{}
	for text, weight := range map[string]int{prose(body): 1, subject: strongMention} {
		words := strings.FieldsFunc(vault.Fold(text), func(r rune) bool { return !isTagRune(r) || r == '/' || r == '-' })
		for i, word := range words {
			if mentions[word] += weight; i > 0 {
				mentions[words[i-1]+"-"+word] += weight
			}
		}
	}
	for _, block := range markdown.CodeBlocks([]byte(body)) {
		mentions[vault.Fold(block.Language)] += strongMention
	}
	return mentions
}

// prose leaves out code, whose sample values are no topics.
func prose(body string) string {
	var text strings.Builder
	for _, passage := range markdown.Prose([]byte(body)) {
		text.WriteString(body[passage.Start:passage.Start+len(passage.Text)] + "\n")
	}
	return text.String()
}

// asTag spells text as Obsidian allows a tag to be, or returns "".
func asTag(text string) string {
	text = strings.NewReplacer("++", "pp", "c#", "csharp", "C#", "csharp").Replace(text)
	tag := strings.Trim(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isTagRune(r) }), "-"), "-/")
	if tag != "" && !strings.ContainsFunc(tag, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return "_" + tag // digits alone are no tag
	}
	return tag
}

func isTagRune(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So) || r == '_' || r == '-' || r == '/'
}
