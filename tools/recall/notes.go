package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

const lessonsFolder = "Lessons"

type note struct{ Folder, Name, Subject, Body string }

func (n note) path() string { return path.Join(lessonsFolder, cmp.Or(n.Folder, "all"), n.Name+".md") }

// question is a query or a tool's output, and the Name of the note it calls for.
type question struct{ Text, Name string }

func readNotes(source string) ([]note, error) {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return readFolder(os.DirFS(source))
	}
	notes, err := readLines[note](source)
	for i := range notes {
		notes[i].Name = cmp.Or(notes[i].Name, fmt.Sprint(i))
	}
	return notes, err
}

// readLines reads JSON lines. An empty name is an empty list.
func readLines[T any](name string) (all []T, err error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("%s, record %d: %w", name, len(all)+1, err)
		}
		all = append(all, value)
	}
	return all, nil
}

func readFolder(folder fs.FS) (notes []note, err error) {
	err = fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !vault.IsNote(file) || strings.Contains("/"+file, "/.") {
			return err
		}
		content, err := fs.ReadFile(folder, file)
		front, body := markdown.Split(content)
		n := note{Folder: path.Join("all", path.Dir(file)), Name: strings.TrimSuffix(entry.Name(), path.Ext(file))}
		n.Subject = cmp.Or(markdown.Properties(front).Title(), n.Name)
		if headings := markdown.Headings(body); len(headings) > 0 && headings[0].Level == 1 {
			n.Subject, body = headings[0].Text, body[headings[0].End:]
		}
		if n.Body = strings.TrimSpace(string(body)); n.Body != "" {
			notes = append(notes, n)
		}
		return err
	})
	return notes, err
}
