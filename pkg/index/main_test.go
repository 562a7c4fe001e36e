package index_test

import (
	"flag"
	"testing"
)

// TestMain makes property tests repeatable and short: each case rebuilds an index.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "25")
	m.Run()
}
