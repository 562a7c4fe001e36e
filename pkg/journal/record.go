// Package journal is the record of truth: every drop's fate and original, every
// change to the vault, and every label and verdict, in checksummed segments that
// are only ever appended to. docs/formats.md describes the bytes.
package journal

import (
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Format is the version that this program writes, and the newest that it reads.
const Format = 1

// NewID returns a time-ordered id for a drop or a change.
func NewID() string { return ulid.Make().String() }

// Action says what a record is.
type Action string

// The actions. A record with effects on files is an intent: it counts once the
// next record is Done, and never if that is Abort.
const (
	Settle  Action = "settle"  // a drop meets a fate
	Requeue Action = "requeue" // a claimed drop goes back to wait
	Link    Action = "link"    // two notes are linked
	Judge   Action = "judge"   // a verdict on a pair, without an edit
	Repair  Action = "repair"  // dead links are rewritten
	Label   Action = "label"   // a person moved a filed note
	Undo    Action = "undo"    // an earlier record is taken back
	Setup   Action = "setup"   // init adds first folders to the vault
	Restore Action = "restore" // a parked drop's lost file is written again
	Done    Action = "done"
	Abort   Action = "abort"
)

// Actor says whose choice something was.
type Actor string

// The actors. Only a person's choice is a label that can test the classifier.
const (
	ByVaultd   Actor = "vaultd"
	ByProducer Actor = "producer"
	ByPerson   Actor = "person"
	ByAgent    Actor = "agent"
)

// Outcome is a drop's fate.
type Outcome string

// The outcomes.
const (
	Filed     Outcome = "filed"
	Parked    Outcome = "parked"
	Duplicate Outcome = "duplicate"
	Rejected  Outcome = "rejected"
	Undone    Outcome = "undone"
)

// Record is one step of history. Append sets Totals.
type Record struct {
	// Format is set only in the first record of a segment, which holds nothing else.
	Format int `json:"format,omitempty"`

	Action Action    `json:"action,omitempty"`
	ID     string    `json:"id,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	By     Actor     `json:"by,omitempty"`
	// Intent says that Payload changes files, so a Done or an Abort must follow.
	Intent bool `json:"intent,omitempty"`

	Fates   []Fate   `json:"fates,omitempty"`
	Pairs   []Pair   `json:"pairs,omitempty"`
	Waiting *Waiting `json:"waiting,omitempty"`
	Moves   []Move   `json:"moves,omitempty"`
	// Undoes lists the ids of the changes that this record takes back.
	Undoes []string `json:"undoes,omitempty"`
	// Leftovers replaces, for each note that it names, those of State.
	Leftovers map[string][]vault.Edit `json:"leftovers,omitempty"`
	// Totals count everything that has taken effect, so that status reads one line.
	Totals Totals `json:"totals,omitzero"`

	Payload `json:"-"`
}

// Payload is the bulky half of a record, which a replay does not decode.
type Payload struct {
	// Originals holds the drops' bytes by id, unless a fate is Withheld.
	Originals map[string]vault.Text `json:"originals,omitempty"`
	// The effects happen in this order.
	Folders     []string     `json:"folders,omitempty"`
	Edits       []vault.Edit `json:"edits,omitempty"`
	Consolidate []string     `json:"consolidate,omitempty"`
	Graphify    []string     `json:"graphify,omitempty"`
	// Dequeue takes deleted notes off both lists.
	Dequeue   []string   `json:"dequeue,omitempty"`
	Transfers []Transfer `json:"transfers,omitempty"`
}

// HasEffects reports whether any file is to change.
func (p Payload) HasEffects() bool {
	return len(p.Folders)+len(p.Edits)+len(p.Consolidate)+len(p.Graphify)+len(p.Dequeue)+len(p.Transfers) > 0
}

// Transfer takes a drop's file from one place in the outbox to another.
type Transfer struct {
	// From is empty when the file is made from the original of drop ID.
	From string `json:"from,omitempty"`
	ID   string `json:"id,omitempty"`
	To   string `json:"to"`
	// Rewrite copies the drop instead of renaming it: under a parked line that
	// gives Reason, or under none.
	Rewrite bool   `json:"rewrite,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// Fate is what became of one drop.
type Fate struct {
	ID      string  `json:"id"`
	File    string  `json:"file"`
	Outcome Outcome `json:"outcome"`
	// Path is the note or log in the vault; for a duplicate, that of the first copy.
	Path string `json:"path,omitempty"`
	// Kept is where the drop's file went in the outbox.
	Kept       string  `json:"kept,omitempty"`
	Reason     string  `json:"reason,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
	// Hash is of the drop's bytes, Fingerprint of its subject, body and project.
	Hash        string `json:"hash,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	// Withheld keeps a drop that holds a secret out of the journal.
	Withheld    bool         `json:"withheld,omitempty"`
	Suggestions []Suggestion `json:"suggestions,omitempty"`
	Cost
}

// Cost is what handling a drop took.
type Cost struct {
	ModelCalls   int     `json:"model_calls"`
	PromptTokens int     `json:"prompt_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}

// Suggestion is a place where a parked drop may belong: a folder or a project.
type Suggestion struct {
	Folder      string  `json:"folder,omitempty"`
	Project     string  `json:"project,omitempty"`
	New         bool    `json:"new,omitempty"`
	Probability float64 `json:"probability"`
}

// Waiting lets a drop that went back to raw/ keep its id and its count of crashes.
type Waiting struct {
	Hash    string `json:"hash"`
	Crashes int    `json:"crashes,omitempty"`
}

// Move is a filed note found at a new path.
type Move struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Refiled says that the note was put in another folder, and not merely
	// renamed or carried along with its own.
	Refiled bool `json:"refiled,omitempty"`
}

// Totals count drops by their latest outcome.
type Totals struct {
	Filed      int `json:"filed,omitempty"`
	Parked     int `json:"parked,omitempty"`
	Duplicates int `json:"duplicates,omitempty"`
	Rejected   int `json:"rejected,omitempty"`
	Undone     int `json:"undone,omitempty"`
	// Unattended counts every filing that vaultd chose alone, and Corrected those
	// of them that a person later moved to another folder or undid.
	Unattended int `json:"unattended,omitempty"`
	Corrected  int `json:"corrected,omitempty"`
}

func (t *Totals) count(outcome Outcome, by int) {
	switch outcome {
	case Filed:
		t.Filed += by
	case Parked:
		t.Parked += by
	case Duplicate:
		t.Duplicates += by
	case Rejected:
		t.Rejected += by
	case Undone:
		t.Undone += by
	}
}
