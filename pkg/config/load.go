package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

const maxFileSize = 1 << 20

// Flags are the options that both programs take; empty means unset.
type Flags struct {
	Config string
	Outbox string
}

// Load reads the config and resolves its paths. A missing file gives the
// defaults; see Config.Complete. The file wins over the environment, so that a
// service and a shell always agree.
func Load(flags Flags) (Config, error) {
	path, err := Locate(flags.Config)
	if err != nil {
		return Config{}, err
	}
	content, err := Read(path)
	if err != nil {
		return Config{}, err
	}
	return Parse(path, content, flags.Outbox)
}

// Read returns the text of a config file, which is empty if there is none.
func Read(path string) ([]byte, error) {
	content, err := durable.ReadFile(durable.OS, path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return plain.Decode(content)
}

// Parse is Load for text already read from path.
func Parse(path string, content []byte, outboxFlag string) (Config, error) {
	cfg := Default()
	cfg.Path = path
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&cfg); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, explain(err, content))
	}
	cfg.Layout.normalize()
	if err := errors.Join(cfg.validate(), cfg.resolvePaths(outboxFlag)); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	cfg.OllamaHost = cmp.Or(cfg.OllamaHost, strings.TrimSpace(os.Getenv("OLLAMA_HOST")))
	return cfg, nil
}

func (l *Layout) normalize() {
	tidy := func(folder string) string { return strings.TrimRight(strings.ReplaceAll(folder, `\`, "/"), "/") }
	l.Lessons, l.Projects = tidy(l.Lessons), tidy(l.Projects)
	for _, list := range [][]string{l.Folders, l.Exclude, l.AlsoSearch} {
		for i := range list {
			list[i] = tidy(list[i])
		}
	}
}

// explain names the line and key at fault, and the remedy.
func explain(err error, content []byte) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var problems []error
		for _, problem := range unknown.Errors {
			line, _ := problem.Position()
			key := strings.Join(problem.Key(), ".")
			problems = append(problems, fmt.Errorf("line %d: unknown key %q; did you mean %q?", line, key, nearestKey(key)))
		}
		return errors.Join(problems...)
	}
	invalid, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := invalid.Position()
	lines := strings.Split(string(content), "\n")
	text := plain.Line(lines[min(max(line, 1), len(lines))-1])
	cause, remedy := strings.TrimPrefix(invalid.Error(), "toml: "), "retype that line"
	if strings.HasPrefix(cause, "cannot ") {
		cause, remedy = "the value has the wrong type", "put text in quotes, numbers without, and lists in [brackets]"
	} else if strings.Contains(text, `\`) {
		remedy = `write a Windows path in single quotes, as in 'C:\Notes'`
	}
	return fmt.Errorf("line %d (%s): %s; %s", line, text, cause, remedy)
}

// Save replaces the config file's text, through a link if it is one.
func Save(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := durable.MkdirAll(durable.OS, filepath.Dir(path), durable.PrivateDir); err != nil {
		return err
	}
	return durable.Replace(durable.OS, path, content, durable.PrivateFile)
}
