package agents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/realpath"
)

const (
	byteOrderMark = "\ufeff"
	// Claude Code keeps its history in its settings, which grow to many megabytes.
	maxFileSize = 256 << 20
)

// file is what a settings file holds. The zero value is a file that does not exist.
type file struct {
	exists bool
	// mark is the byte-order mark that precedes text, if any.
	mark, text string
}

func readFile(path string) (file, error) {
	content, err := durable.ReadFile(durable.OS, realpath.Of(path), maxFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file{}, nil
	case err != nil:
		return file{}, err
	case !utf8.Valid(content):
		return file{}, fmt.Errorf("%s is not UTF-8; save it as UTF-8 and run this again", path)
	}
	if text, marked := strings.CutPrefix(string(content), byteOrderMark); marked {
		return file{exists: true, mark: byteOrderMark, text: text}, nil
	}
	return file{exists: true, text: string(content)}, nil
}

// with returns the file holding another text. No text brings no file into being.
func (f file) with(text string) file {
	return file{exists: f.exists || text != "", mark: f.mark, text: text}
}

// write makes path hold f, keeping its permissions. A new file is private, as agents' own are.
func (f file) write(path string) error {
	if !f.exists {
		return durable.Remove(durable.OS, path)
	}
	permissions := durable.PrivateFile
	if info, err := os.Stat(path); err == nil {
		permissions = info.Mode().Perm()
	}
	return durable.Replace(durable.OS, path, []byte(f.mark+f.text), permissions)
}
