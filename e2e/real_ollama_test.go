package e2e

import (
	"cmp"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealOllama checks the protocol against a real server. A small model's
// judgment is not under test.
func TestRealOllama(t *testing.T) {
	host := os.Getenv("VAULTD_TEST_OLLAMA")
	if host == "" {
		t.Skip("to run this, set VAULTD_TEST_OLLAMA=host:port and VAULTD_TEST_MODEL=tag; scripts/test-ollama.sh does it all")
	}
	live := params("testdata/real")
	live.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Setenv("OLLAMA_HOST", host)
		env.Setenv("MODEL", cmp.Or(os.Getenv("VAULTD_TEST_MODEL"), "smollm2:135m"))
		return err
	}
	testscript.Run(t, live)
}
