package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
)

// record is what uninstall must know to leave things as install found them.
type record struct {
	Agents []string `json:"agents"`
	// Originals maps each changed file to its first backup, or to "" if it was new.
	Originals map[string]string `json:"originals"`
	// Folders and Links are those that install created.
	Folders []string `json:"folders"`
	Links   []string `json:"links"`

	path  string
	found bool
}

func loadRecord(stateDir string) (*record, error) {
	r := &record{Originals: map[string]string{}, path: filepath.Join(stateDir, "installed.json")}
	saved, err := readFile(r.path)
	if err != nil || !saved.exists {
		return r, err
	}
	r.found = true
	if err := json.Unmarshal([]byte(saved.text), r); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it and run this again: %w", r.path, err)
	}
	return r, nil
}

func (r *record) save() error {
	content, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(r.path, content)
}

// original returns a file as the first install found it.
func (r *record) original(path string) (file, error) {
	if backup := r.Originals[path]; backup != "" {
		return readFile(backup)
	}
	return file{}, nil
}

// makeFolder creates a folder, noting each level that was missing.
func (r *record) makeFolder(dir string) error {
	for missing := dir; !exists(missing); missing = filepath.Dir(missing) {
		r.Folders = append(r.Folders, missing)
	}
	return durable.MkdirAll(durable.OS, dir, durable.PrivateDir)
}

// pruneFolders removes the folders that install created and that are empty again.
func (r *record) pruneFolders() {
	slices.SortFunc(r.Folders, func(a, b string) int { return strings.Compare(b, a) }) // Children first.
	r.Folders = slices.DeleteFunc(r.Folders, func(dir string) bool { return !exists(dir) || isVacant(dir) && os.Remove(dir) == nil })
}

func writePrivate(path string, content []byte) error {
	if err := durable.MkdirAll(durable.OS, filepath.Dir(path), durable.PrivateDir); err != nil {
		return err
	}
	return durable.Replace(durable.OS, path, content, durable.PrivateFile)
}
