package queue

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Claim is a drop in flight, and the content of its state file. The id is also
// part of the claimed file's name, so a power cut that loses the state file
// loses nothing that matters.
type Claim struct {
	ID    string    `json:"id"`
	File  string    `json:"file"`
	From  string    `json:"from"`
	Since time.Time `json:"since"`

	// Path is the claimed file and State the state file; Claims leaves empty
	// whichever is gone.
	Path  string `json:"-"`
	State string `json:"-"`
}

// Claim takes a waiting file into working/.
func (o *Outbox) Claim(from, id string, now time.Time) (Claim, error) {
	name := path.Base(from)
	ext := path.Ext(name)
	claim := Claim{
		ID: id, File: name, From: from, Since: now,
		Path:  WorkingDir + "/" + id + "~" + clip(strings.TrimSuffix(name, ext)) + ext,
		State: StateDir + "/" + id + ".json",
	}
	state, err := json.Marshal(claim)
	if err != nil {
		return claim, err
	}
	if err := durable.WriteCache(o.fsys, o.Abs(claim.State), state); err != nil {
		return claim, err
	}
	if err := o.fsys.RenameNew(o.Abs(from), o.Abs(claim.Path)); err != nil {
		return claim, errors.Join(err, o.Finish(claim))
	}
	return claim, o.fsys.SyncDir(o.Abs(WorkingDir))
}

// Finish removes a claim's state file.
func (o *Outbox) Finish(claim Claim) error {
	if claim.State == "" {
		return nil
	}
	return durable.Discard(o.fsys, o.Abs(claim.State))
}

// Release puts a claimed file back to wait, and returns where. It syncs nothing:
// if a power cut takes the move back, the next sweep makes it again.
func (o *Outbox) Release(claim Claim) (string, error) {
	dir := RawDir
	if claim.From != "" && !strings.Contains(claim.From, "/") {
		dir = "."
	}
	if err := o.mkdir(dir); err != nil {
		return "", err
	}
	to, err := o.FreePath(dir, claim.File, claim.ID)
	if err != nil {
		return "", err
	}
	if err := o.fsys.RenameNew(o.Abs(claim.Path), o.Abs(to)); err != nil {
		return "", err
	}
	return to, o.Finish(claim)
}

// Claims lists what working/ and state/ hold, oldest first. Files that another
// program left there are listed too, without an id.
func (o *Outbox) Claims() ([]Claim, error) {
	states, err := o.list(StateDir)
	if err != nil {
		return nil, err
	}
	working, err := o.list(WorkingDir)
	if err != nil {
		return nil, err
	}
	claims := map[string]Claim{}
	for _, entry := range slices.DeleteFunc(states, isClutter) {
		var claim Claim
		rel := StateDir + "/" + entry.Name()
		if content, err := o.Read(rel); err != nil || json.Unmarshal(content, &claim) != nil || !isID(claim.ID) {
			claim = Claim{File: entry.Name()}
		}
		claim.File, claim.State = path.Base(claim.File), rel
		claims[cmp.Or(claim.ID, rel)] = claim
	}
	for _, entry := range slices.DeleteFunc(working, isClutter) {
		rel := WorkingDir + "/" + entry.Name()
		id, name, _ := strings.Cut(entry.Name(), "~")
		if !isID(id) {
			id, name = "", entry.Name()
		}
		claim := claims[id]
		claim.ID, claim.File, claim.Path = id, cmp.Or(claim.File, name), rel
		claims[cmp.Or(id, rel)] = claim
	}
	return slices.SortedFunc(maps.Values(claims), func(a, b Claim) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.File, b.File))
	}), nil
}

func isClutter(entry fs.DirEntry) bool { return entry.IsDir() || isTemporary(entry.Name()) }

func isID(id string) bool {
	_, err := ulid.ParseStrict(id)
	return err == nil
}
