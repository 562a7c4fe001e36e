package drop_test

import (
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/drop"
)

// Made up, and joined at run time so that no scanner takes them for real.
const noise = "Zk3vQ8mN2pL7xR4tW9yB1cD6fH0jS5aE8uGi"

var secrets = []string{
	"ghp_" + noise, "key=sk-ant-api03-" + noise, `"AKIA` + `Q7W3E9R1T5Y2U8I4"`, "xoxb-" + "1234567890-" + noise,
	"Authorization: Bearer " + noise, `API_KEY = "` + noise + `"`, "aws_secret_access_key: wJ4lr/" + noise,
	"postgres://app:" + noise + "@db/x", "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxIn0." + noise,
	"-----BEGIN RSA " + "PRIVATE KEY-----\n" + noise + "\n-----END RSA PRIVATE KEY-----",
	`{"k": "-----BEGIN ` + `PRIVATE KEY-----\n` + noise + `\n"}`,
}

func TestSecretsAreFoundAndRedacted(t *testing.T) {
	for _, secret := range secrets {
		text := "Before " + secret + " after."
		redacted := drop.Redact(text)
		if _, found := drop.FindSecret(text); !found || strings.Contains(redacted, noise) || strings.Contains(redacted, "Q7W3") {
			t.Errorf("%q became %q", text, redacted)
		}
	}
}

func TestOrdinaryTextIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"api_key = YOUR_API_KEY", "token: ${{ secrets.GITHUB_TOKEN }}", "sk-learn-pipeline-with-many-steps-v2",
		"ghp_" + strings.Repeat("x", 36), "password = os.environ.get_default_password", "postgres://user:password@localhost/db",
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "It starts with -----BEGIN PRIVATE KEY----- and is PEM.",
	} {
		if kind, found := drop.FindSecret(text); found {
			t.Errorf("%q is taken for %s", text, kind)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, secret := range secrets {
		f.Add(secret)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, found := drop.FindSecret(text); found == (drop.Redact(text) == text) {
			t.Errorf("found is %v, but redaction gives %q", found, drop.Redact(text))
		}
	})
}
