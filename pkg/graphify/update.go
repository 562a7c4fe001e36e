// Package graphify drives the graphify program, which keeps a graph of a
// repository's code in its graphify-out folder. It only ever asks for the
// structural pass, which calls no model.
package graphify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

// OutputDir is the folder, at a repository's root, that graphify writes to.
const OutputDir = "graphify-out"

// pipeGrace is how long a stopped graphify's children may hold its output open.
const pipeGrace = 200 * time.Millisecond

// ErrMissing says that the program was not found.
var ErrMissing = errors.New("graphify is not installed, or has moved: run `uv tool install graphifyy`, then `vaultctl graph project update`")

// Locate returns the absolute path of graphify: the recorded one while it is
// still there, or else the one on PATH.
func Locate(recorded string) (string, error) {
	for _, name := range []string{recorded, "graphify"} {
		if found, err := exec.LookPath(name); err == nil {
			return filepath.Abs(found)
		}
	}
	return "", ErrMissing
}

// Runner runs graphify.
type Runner struct {
	// Program is the path that Locate last gave, or "".
	Program string
	// Timeout bounds one run, since graphify waits for its own lock for ever.
	Timeout time.Duration
	// Force accepts a graph that has lost nodes, as after deleting code.
	Force bool
}

// Update builds or refreshes the graph of the repository at root.
func (r Runner) Update(ctx context.Context, root string) error {
	program, err := Locate(r.Program)
	if err != nil {
		return err
	}
	if !isDir(root) {
		return fmt.Errorf("the repository %s is gone: run `vaultctl graph project add` with its new place, or `vaultctl graph project remove`", root)
	}
	if err := keepOutOfGit(root); err != nil {
		return err
	}
	commit := head(ctx, root)
	if err := r.run(ctx, program, root); err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, filepath.Join(root, OutputDir, stampFile), []byte(commit))
}

func (r Runner) run(ctx context.Context, program, root string) error {
	limited, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, program, "update", ".")
	if r.Force {
		cmd.Args = append(cmd.Args, "--force")
	}
	cmd.Dir, cmd.WaitDelay = root, pipeGrace
	// With no key, no version of graphify can choose a cloud model.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return strings.HasSuffix(name, "_API_KEY") || name == "GRAPHIFY_OUT"
	})
	// Otherwise graphify also rewrites the agent skills in the user's home.
	cmd.Env = append(cmd.Env, "GRAPHIFY_NO_AUTO_REFRESH=1")
	stopChildrenToo(cmd)
	output, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("graphify did not finish within %s in %s: raise graphify.timeout in the config", r.Timeout, root)
	}
	return fmt.Errorf("graphify failed in %s (%w): %s", root, err, lastWords(output))
}

// lastWords returns the end of a program's output as one short line.
func lastWords(output []byte) string {
	const maxWords = 60
	words := strings.Fields(string(output))
	return plain.Line(strings.Join(words[max(0, len(words)-maxWords):], " "))
}

// keepOutOfGit makes the output folder ignore itself, which changes no file of
// the user's and holds in every work tree.
func keepOutOfGit(root string) error {
	if err := durable.MkdirAll(durable.OS, filepath.Join(root, OutputDir), durable.SharedDir); err != nil {
		return err
	}
	err := durable.Create(durable.OS, filepath.Join(root, OutputDir, ".gitignore"), []byte("*\n"), durable.SharedFile)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
