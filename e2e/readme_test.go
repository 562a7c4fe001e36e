//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// readmeBlock returns the first fenced block of a language in the README.
func readmeBlock(t *testing.T, language string) string {
	t.Helper()
	readme, err := os.ReadFile("../README.md")
	_, rest, found := strings.Cut(string(readme), "```"+language+"\n")
	if err != nil || !found {
		t.Fatalf("no %s block in the README: %v", language, err)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestReadmeTranscript(t *testing.T) {
	var script, want strings.Builder
	script.WriteString("set -e\ntrap 'kill $!; wait $!' EXIT\n")
	for line := range strings.Lines(readmeBlock(t, "console")) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script.WriteString(command)
		} else {
			want.WriteString(line)
		}
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", script.String())
	shell.Dir, shell.Env = "..", os.Environ()
	for _, pair := range homeVariables(t.TempDir()) {
		shell.Env = append(shell.Env, pair[0]+"="+pair[1])
	}
	got, err := shell.CombinedOutput()
	share := regexp.MustCompile(`\d+%`)
	if err != nil || share.ReplaceAllString(string(got), "N%") != share.ReplaceAllString(want.String(), "N%") {
		t.Errorf("%v\ngot:\n%swant:\n%s", err, got, &want)
	}
}

// The other make command of the README is the one that runs this test.
func TestReadmeDemo(t *testing.T) {
	if !strings.Contains(readmeBlock(t, "sh"), "make demo") {
		t.Fatal("the README no longer opens with make demo")
	}
	// The programs on PATH are this test's own, so nothing is built.
	demo := exec.CommandContext(t.Context(), "make", "--old-file=build", "demo", "MODEL=")
	demo.Dir, demo.Env = "..", append(os.Environ(), "BIN="+t.TempDir())
	got, err := demo.CombinedOutput()
	if err != nil || strings.Count(string(got), "\nfiled ") != 3 || strings.Count(string(got), "\nparked ") != 1 {
		t.Errorf("%v\n%s", err, got)
	}
}
