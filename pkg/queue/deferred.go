package queue

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

// Deferred names a list of work for idle time: one vault path per line.
// Changing a list takes the write lock.
type Deferred string

// The lists.
const (
	Consolidate Deferred = "consolidate"
	Graphify    Deferred = "graphify"
)

func (o *Outbox) deferredFile(list Deferred) string { return o.Abs(DeferredDir + "/" + string(list)) }

// Pending returns a list's distinct paths, oldest first.
func (o *Outbox) Pending(list Deferred) ([]string, error) {
	content, err := durable.ReadFile(o.fsys, o.deferredFile(list), durable.NoLimit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	content, err = plain.Decode(content)
	text := string(content)
	seen := make(map[string]struct{}, strings.Count(text, "\n"))
	var paths []string
	for line := range strings.Lines(text) {
		rel := strings.ReplaceAll(strings.TrimSpace(line), `\`, "/")
		if _, repeated := seen[rel]; rel != "" && !repeated {
			seen[rel] = struct{}{}
			paths = append(paths, rel)
		}
	}
	return paths, err
}

// Defer adds paths to a list, durably.
func (o *Outbox) Defer(list Deferred, paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	if o.endsInNewline(list) {
		return durable.Append(o.fsys, o.deferredFile(list), lines(paths))
	}
	return o.rewrite(list, func(pending []string) []string { return append(pending, paths...) })
}

// Complete takes paths off a list, and writes nothing if none is on it.
func (o *Outbox) Complete(list Deferred, paths ...string) error {
	done := make(map[string]bool, len(paths))
	for _, rel := range paths {
		done[rel] = true
	}
	return o.rewrite(list, func(pending []string) []string {
		return slices.DeleteFunc(pending, func(rel string) bool { return done[rel] })
	})
}

// Follow renames the entries of notes that have moved, in both lists.
func (o *Outbox) Follow(moved map[string]string) error {
	rename := func(pending []string) []string {
		for i, rel := range pending {
			if to, ok := moved[rel]; ok {
				pending[i] = to
			}
		}
		return pending
	}
	return errors.Join(o.rewrite(Consolidate, rename), o.rewrite(Graphify, rename))
}

func (o *Outbox) rewrite(list Deferred, change func(pending []string) []string) error {
	pending, err := o.Pending(list)
	if err != nil {
		return err
	}
	changed := change(slices.Clone(pending))
	if slices.Equal(pending, changed) {
		return nil
	}
	if err := o.mkdir(DeferredDir); err != nil {
		return err
	}
	return durable.Replace(o.fsys, o.deferredFile(list), lines(changed), durable.PrivateFile)
}

// endsInNewline is false for a list that is missing, empty, torn or saved as
// UTF-16, none of which can simply be appended to.
func (o *Outbox) endsInNewline(list Deferred) bool {
	file, err := o.fsys.OpenFile(o.deferredFile(list), os.O_RDONLY, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < 2 {
		return false
	}
	var end [2]byte
	_, err = file.ReadAt(end[:], info.Size()-2)
	return err == nil && end[0] != 0 && end[1] == '\n'
}

func lines(paths []string) []byte {
	var text []byte
	for _, rel := range paths {
		text = append(append(text, rel...), '\n')
	}
	return text
}
