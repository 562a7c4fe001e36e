// Package notes reads the collections that the measuring tools work on.
package notes

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Read reads JSON lines with subject, body, and folder or project, or a
// folder of Markdown notes sorted into subfolders. Lines are taken to be oldest first.
func Read(name string) ([]classify.Example, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return readFolder(os.DirFS(name))
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var lines io.Reader = bytes.NewReader(content)
	if strings.HasSuffix(name, ".gz") {
		if lines, err = gzip.NewReader(lines); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	var notes []classify.Example
	for decoder := json.NewDecoder(lines); ; {
		var note classify.Example
		if err := decoder.Decode(&note); errors.Is(err, io.EOF) {
			return notes, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s, note %d: %w", name, len(notes)+1, err)
		}
		notes = append(notes, note)
	}
}

func readFolder(root fs.FS) ([]classify.Example, error) {
	var notes []classify.Example
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !vault.IsNote(name) || path.Dir(name) == "." || strings.HasPrefix(name, ".") {
			return err
		}
		content, err := fs.ReadFile(root, name)
		_, body := markdown.Split(content)
		note := classify.Example{Folder: path.Dir(name), Subject: strings.TrimSuffix(entry.Name(), ".md")}
		if headings := markdown.Headings(body); len(headings) > 0 && headings[0].Level == 1 {
			note.Subject, body = headings[0].Text, body[headings[0].End:]
		}
		note.Body = string(body)
		notes = append(notes, note)
		return err
	})
	return notes, err
}

// Folders returns the folders that hold the notes, sorted.
func Folders(notes []classify.Example) []classify.Folder {
	var paths []string
	for _, note := range notes {
		if note.Folder != "" {
			paths = append(paths, note.Folder)
		}
	}
	slices.Sort(paths)
	var folders []classify.Folder
	for _, p := range slices.Compact(paths) {
		folders = append(folders, classify.Folder{Path: p, Name: p})
	}
	return folders
}
