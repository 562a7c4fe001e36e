package drop

import (
	"iter"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/plain"
)

// tokenKind is a credential that its issuer marks with a prefix.
type tokenKind struct {
	prefix string
	// length is the least that follows the prefix.
	length int
	name   string
}

var tokenKinds = []tokenKind{
	{"AKIA", 16, "an AWS access key"}, {"ASIA", 16, "an AWS access key"},
	{"ghp_", 30, "a GitHub token"}, {"gho_", 30, "a GitHub token"}, {"ghu_", 30, "a GitHub token"},
	{"ghs_", 30, "a GitHub token"}, {"ghr_", 30, "a GitHub token"}, {"github_pat_", 30, "a GitHub token"},
	{"glpat-", 20, "a GitLab token"},
	{"xoxb-", 20, "a Slack token"}, {"xoxp-", 20, "a Slack token"}, {"xoxa-", 20, "a Slack token"}, {"xapp-", 20, "a Slack token"},
	{"sk-", 24, "an API key"}, {"sk_live_", 16, "a Stripe key"}, {"rk_live_", 16, "a Stripe key"}, {"whsec_", 24, "a Stripe key"},
	{"AIza", 30, "a Google API key"}, {"GOCSPX-", 20, "a Google client secret"}, {"ya29.", 30, "a Google access token"},
	{"hf_", 30, "a Hugging Face token"}, {"npm_", 30, "an npm token"}, {"pypi-Ag", 40, "a PyPI token"},
	{"gsk_", 40, "an API key"}, {"xai-", 40, "an API key"}, {"dop_v1_", 40, "a DigitalOcean token"},
	{"dckr_pat_", 20, "a Docker token"}, {"SG.", 50, "a SendGrid key"}, {"shpat_", 30, "a Shopify token"},
	{"hvs.", 24, "a Vault token"}, {"AGE-SECRET-KEY-1", 40, "a private key"},
}

// secret is a credential's place in a text.
type secret struct {
	start, end int
	name       string
}

// FindSecret names the kind of the first private key or token in text, such as
// "a GitHub token". Placeholders do not count.
func FindSecret(text string) (kind string, found bool) {
	for s := range secrets(text) {
		return s.name, true
	}
	return "", false
}

// FindSecretIn is FindSecret for a file, whatever its encoding.
func FindSecretIn(content []byte) (kind string, found bool) {
	decoded, _ := plain.Decode(content)
	return FindSecret(strings.ReplaceAll(string(decoded), "\x00", ""))
}

// Redact replaces each secret in text with "[redacted]".
func Redact(text string) string {
	var redacted strings.Builder
	done := 0
	for s := range secrets(text) {
		redacted.WriteString(text[done:s.start] + "[redacted]")
		done = s.end
	}
	if done == 0 {
		return text
	}
	return redacted.String() + text[done:]
}

// secrets scans by hand: it reads every note of a vault, and a regular
// expression of this many branches is far slower.
func secrets(text string) iter.Seq[secret] {
	return func(yield func(secret) bool) {
		for start := 0; start < len(text); {
			end := start
			for end < len(text) && isTokenByte(text[end]) {
				end++
			}
			if found, ok := secretAt(text, start, end); ok {
				if end = found.end; !yield(found) {
					return
				}
			}
			start = end + 1
		}
	}
}

func secretAt(text string, start, end int) (secret, bool) {
	word := strings.TrimRight(text[start:end], ".")
	if strings.HasSuffix(word, "---BEGIN") {
		return privateKeyAt(text, start)
	}
	if len(word) < 10 && (end == len(text) || (text[end] != '/' && text[end] != '+')) {
		return secret{}, false
	}
	before := text[max(start-48, 0):start]
	found := secret{start, start + len(word), ""}
	switch i := slices.IndexFunc(tokenKinds, func(k tokenKind) bool { return k.matches(word) }); {
	case i >= 0:
		found.name = tokenKinds[i].name
	case strings.HasPrefix(word, "eyJ") && strings.Contains(word, ".eyJ") && len(word)-strings.LastIndexByte(word, '.') > 20 && strings.Count(word, ".") == 2:
		found.name = "a signed token"
	case strings.HasPrefix(text[end:], "@") && strings.HasSuffix(before, ":") && isInURL(before) && isRandom(word):
		found.name = "a password in a URL"
	case isCredentialLabel(before):
		// Base64 has more characters than a word does.
		for found.end < len(text) && (isTokenByte(text[found.end]) || strings.IndexByte("+/=", text[found.end]) >= 0) {
			found.end++
		}
		if word = text[start:found.end]; len(word) >= 20 && isRandom(word) {
			found.name = "an API token"
		}
	}
	return found, found.name != "" && !isPlaceholder(word)
}

func (k tokenKind) matches(word string) bool {
	rest, ok := strings.CutPrefix(word, k.prefix)
	// Real tokens hold a long unbroken run; names such as sk-learn-pipeline-steps do not.
	return ok && len(rest) >= k.length && longestRun(rest) >= min(k.length*2/3, 16) &&
		(strings.ContainsAny(rest, "0123456789") || longestRun(rest) == len(rest))
}

// privateKeyAt needs key material after the header, so that a lesson may mention one.
func privateKeyAt(text string, start int) (secret, bool) {
	const header = "PRIVATE KEY"
	at := strings.Index(text[start:min(start+64, len(text))], header)
	if at < 0 {
		return secret{}, false
	}
	from := start + at + len(header)
	material := text[from:min(from+16<<10, len(text))]
	material, _, _ = strings.Cut(material, "---END")
	for line := range strings.FieldsFuncSeq(material[:min(len(material), 400)], func(r rune) bool {
		return r > 127 || (!isAlphanumeric(byte(r)) && r != '+' && r != '/')
	}) {
		if len(line) >= 20 && longestRun(line) >= 12 && !isPlaceholder(line) {
			return secret{start, from + len(material), "a private key"}, true
		}
	}
	return secret{}, false
}

// isCredentialLabel recognises the text before a value, as in `api_key = "` or `Bearer `.
func isCredentialLabel(before string) bool {
	label := strings.TrimRight(before, " \t\"'`=:>")
	if !strings.ContainsAny(before[len(label):], "=:") {
		return strings.EqualFold(label[max(len(label)-len("bearer"), 0):], "bearer")
	}
	label = strings.Join(strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r < 'a' }), "")
	return slices.ContainsFunc(
		[]string{"apikey", "token", "secret", "secretkey", "accesskey", "accountkey", "privatekey", "password", "passwd"},
		func(name string) bool { return strings.HasSuffix(label, name) })
}

func isInURL(before string) bool {
	scheme := strings.LastIndex(before, "://")
	return scheme >= 0 && !strings.ContainsAny(before[scheme+3:], "/ \n")
}

// isRandom tells generated text from identifiers: letters and digits alternate often.
func isRandom(word string) bool {
	switches := 0
	for i := 1; i < len(word); i++ {
		if isAlphanumeric(word[i-1]) && isAlphanumeric(word[i]) && isDigit(word[i-1]) != isDigit(word[i]) {
			switches++
		}
	}
	return switches >= 4
}

func isPlaceholder(word string) bool {
	lower := strings.ToLower(word)
	return slices.ContainsFunc(
		[]string{"your", "example", "xxxxx", "00000000", "placeholder", "redacted", "changeme", "replace", "..."},
		func(sign string) bool { return strings.Contains(lower, sign) })
}

func longestRun(word string) int {
	longest, run := 0, 0
	for i := range len(word) {
		if run++; !isAlphanumeric(word[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func isDigit(b byte) bool        { return b >= '0' && b <= '9' }
func isAlphanumeric(b byte) bool { return isDigit(b) || (b|0x20 >= 'a' && b|0x20 <= 'z') }
func isTokenByte(b byte) bool    { return isAlphanumeric(b) || b == '_' || b == '-' || b == '.' }
