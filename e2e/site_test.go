package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/queue"
)

// site is a home with a vault, and what has been dropped there.
type site struct {
	*testing.T
	home, vault string
	outbox      *queue.Outbox
	original    map[string]string

	mutex sync.Mutex
	// copies counts, by token, how often each drop was acknowledged.
	copies map[string]int
}

func newSite(t *testing.T) *site {
	home := t.TempDir()
	s := &site{T: t, home: home, vault: filepath.Join(home, "vault"), outbox: queue.New(durable.OS, filepath.Join(home, "outbox")), copies: map[string]int{}}
	s.check(os.CopyFS(s.vault, os.DirFS(filepath.Join("..", "examples", "vault"))))
	s.original = s.files(s.vault)
	s.run("", "vaultctl", "init", "--vault", s.vault, "--outbox", s.outbox.Root, "--model", "builtin")
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Error(err)
	}
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), program, args...)
	command.Dir, command.Env = s.home, os.Environ()
	for _, pair := range homeVariables(s.home) {
		command.Env = append(command.Env, pair[0]+"="+pair[1])
	}
	return command
}

func (s *site) run(input, program string, args ...string) []byte {
	command := s.command(program, args...)
	var complaint bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &complaint
	output, err := command.Output()
	if err != nil {
		s.Errorf("%s %q: %v\n%s%s", program, args, err, output[max(len(output)-2000, 0):], &complaint)
	}
	return output
}

func (s *site) save(rel, content string) {
	s.check(durable.WriteCache(durable.OS, filepath.Join(s.vault, rel), []byte(content)))
}

func (s *site) journalSize() (size int64) {
	for _, data := range []string{".local/share", "Library/Application Support"} {
		segments, _ := filepath.Glob(filepath.Join(s.home, data, "vaultd", "*", "journal", "*.journal"))
		for _, segment := range segments {
			if info, err := os.Stat(segment); err == nil {
				size += info.Size()
			}
		}
	}
	return size
}

func (s *site) files(root string) map[string]string {
	files := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(root, rel))
		files[rel] = string(content)
		return err
	}))
	return files
}
