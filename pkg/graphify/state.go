package graphify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vaultd/vaultd/pkg/realpath"
)

// State is the condition of a repository's graph.
type State string

// The states of a graph.
const (
	// Current is built at the commit that is checked out, or outside git.
	Current State = "current"
	// Stale is built at another commit.
	Stale State = "stale"
	// Absent is not built.
	Absent State = "absent"
	// Gone means that the repository is no longer there.
	Gone State = "gone"
)

// stampFile holds the commit of the last update. graphify notes one in
// graph.json too, but leaves that file alone when the graph has not changed.
const stampFile = ".vaultd-commit"

// GraphFile returns the path of the graph of the repository at root.
func GraphFile(root string) string {
	return filepath.Join(root, OutputDir, "graph.json")
}

// Inspect returns the state of the graph of the repository at root. It costs
// one call of git, whatever the size of the repository or its graph.
func Inspect(ctx context.Context, root string) State {
	if !isDir(root) {
		return Gone
	}
	ending, err := tail(GraphFile(root))
	if err != nil {
		return Absent
	}
	commit := head(ctx, root)
	stamp, _ := os.ReadFile(filepath.Join(root, OutputDir, stampFile))
	if commit == "" || string(stamp) == commit || bytes.Contains(ending, []byte(commit)) {
		return Current
	}
	return Stale
}

// tail returns the end of a graph file, where graphify writes built_at_commit.
func tail(path string) ([]byte, error) {
	const length = 256
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	ending := make([]byte, min(length, info.Size()))
	_, err = file.ReadAt(ending, info.Size()-int64(len(ending)))
	return ending, err
}

// Root returns the top of the git work tree that holds dir, or outside git the
// folder itself, as an absolute path without links.
func Root(ctx context.Context, dir string) (string, error) {
	if !isDir(dir) {
		return "", fmt.Errorf("%s is not a folder: name the repository's root", dir)
	}
	root, err := filepath.Abs(cmp.Or(revParse(ctx, dir, "--show-toplevel"), dir))
	return realpath.Of(root), err
}

// head returns the commit checked out at root, or "" where git knows of none.
func head(ctx context.Context, root string) string { return revParse(ctx, root, "HEAD") }

func revParse(ctx context.Context, dir, what string) string {
	output, err := exec.CommandContext(ctx, "git", "-C", dir, "rev-parse", what).Output()
	if err != nil {
		return ""
	}
	return strings.TrimRight(string(output), "\r\n")
}
