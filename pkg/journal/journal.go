package journal

import (
	"errors"
	"os"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Journal is one process's view of the journal. Anyone may Refresh and Read;
// only the holder of the write lock may do more. It is not safe for concurrent use.
type Journal struct {
	// State is current as of the last Refresh or append.
	State *State
	// SegmentSize is the size past which a new segment is begun.
	SegmentSize int64

	segments
	last      Position // the newest whole record
	pending   *Record  // an intent that is neither done nor aborted
	pendingAt Position
	torn      bool
	// synced says that everything up to last is known to be on the disk.
	synced       bool
	unsavedCount int     // records since the checkpoint
	lastSalvage  *string // nil until the first Refresh
}

var errSalvaged = errors.New("the journal has been repaired since it was read; try again")

// Open loads the checkpoint, if a sound one exists, and replays what follows it.
func Open(fsys durable.FS, dir string) (*Journal, error) {
	j := newJournal(fsys, dir)
	j.loadCheckpoint()
	return j, j.Refresh()
}

// Replay reads every record, trusting no checkpoint. If it finds damage it
// removes the checkpoint, so that every later Open finds the damage too.
func Replay(fsys durable.FS, dir string) (*Journal, error) {
	j := newJournal(fsys, dir)
	err := j.Refresh()
	if _, damaged := errors.AsType[*DamageError](err); damaged {
		_ = j.dropCheckpoint()
	}
	return j, err
}

func newJournal(fsys durable.FS, dir string) *Journal {
	return &Journal{State: newState(), SegmentSize: defaultSegmentSize, segments: segments{fsys, dir}}
}

// Refresh takes in what other processes have appended.
func (j *Journal) Refresh() error {
	newest, salvage, err := j.list()
	if err != nil {
		return err
	}
	if j.lastSalvage != nil && *j.lastSalvage != salvage {
		return errSalvaged
	}
	j.lastSalvage = &salvage
	for number := max(j.last.Segment, 1); number <= max(newest, j.last.Segment); number++ {
		var offset int64
		if number == j.last.Segment {
			offset = j.last.end()
		}
		j.torn, err = j.scan(number, offset, func(record *Record, at Position) {
			j.take(record, at)
			j.synced = false
		})
		if err != nil {
			return err
		}
		if j.torn && number < newest {
			return &DamageError{File: j.path(number), Offset: j.last.end()}
		}
	}
	return nil
}

// take folds one record into the state.
func (j *Journal) take(record *Record, at Position) {
	j.last = at
	if record.Action == "" {
		return
	}
	j.unsavedCount++
	// Any record but its Abort closes an intent: a Done may have been salvaged away.
	if j.pending != nil && record.Action != Abort {
		j.State.apply(j.pending, j.pendingAt)
	}
	if j.pending = nil; record.Intent {
		j.pending, j.pendingAt = record, at
	} else {
		j.State.apply(record, at)
	}
}

// Read returns the record at a position, with its payload or without.
func (j *Journal) Read(at Position, withPayload bool) (*Record, error) {
	line, _, err := j.read(at.Segment, at.Offset, at.Length)
	if err != nil {
		return nil, err
	}
	record, ok := decode(line, withPayload)
	if !ok {
		return nil, &DamageError{File: j.path(at.Segment), Offset: at.Offset}
	}
	return record, nil
}

// Fate returns the latest fate of a drop that State knows.
func (j *Journal) Fate(id string) (Fate, error) {
	record, err := j.Read(j.State.Drops.Get(id).At, false)
	if err != nil {
		return Fate{}, err
	}
	for _, fate := range record.Fates {
		if fate.ID == id {
			return fate, nil
		}
	}
	return Fate{}, &DamageError{File: j.path(j.State.Drops.Get(id).At.Segment), Offset: j.State.Drops.Get(id).At.Offset}
}

// Pending returns the intent that a crash or an error left open, or nil.
func (j *Journal) Pending() (*Record, error) {
	if j.pending == nil {
		return nil, nil
	}
	return j.Read(j.pendingAt, true)
}

// Mend prepares for writing: it cuts off a torn record, and syncs what a killed
// writer may have left only in memory.
func (j *Journal) Mend() error {
	if j.last.Segment == 0 || (j.synced && !j.torn) {
		return nil
	}
	file, err := j.fsys.OpenFile(j.path(j.last.Segment), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if j.torn {
		err = file.Truncate(j.last.end())
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil && j.last.Offset == 0 {
		err = j.fsys.SyncDir(j.dir)
	}
	j.synced, j.torn = err == nil, j.torn && err != nil
	return err
}

// Append writes a record durably. If it has effects it becomes the pending
// intent, which the caller must then close with a Done or an Abort.
func (j *Journal) Append(record Record) error {
	if err := j.Mend(); err != nil {
		return err
	}
	if j.last.Segment == 0 || (j.last.end() >= j.SegmentSize && j.pending == nil) {
		header, err := j.create(j.last.Segment + 1)
		if err != nil {
			return err
		}
		j.last, j.synced = header, true
	}
	record.Intent = record.HasEffects()
	record.Totals = j.totalsAfter(&record)
	line, err := encode(&record)
	if err != nil {
		return err
	}
	if err := durable.Append(j.fsys, j.path(j.last.Segment), line); err != nil {
		// After a failed sync the bytes may read back and yet not be on the disk.
		j.torn = true
		_ = j.Mend()
		return err
	}
	record.Payload = Payload{}
	j.take(&record, Position{Segment: j.last.Segment, Offset: j.last.end(), Length: int64(len(line))})
	return nil
}

// totalsAfter works out a record's effect on the totals without touching the state.
func (j *Journal) totalsAfter(record *Record) Totals {
	switch {
	case record.Action == Done && j.pending != nil:
		record = j.pending
	case record.Intent:
		return j.State.Totals
	}
	trial := newState()
	trial.Totals = j.State.Totals
	borrow := func(id string) {
		if drop := j.State.Drops.Get(id); drop != nil {
			trial.Drops.put(id, *drop)
		}
	}
	for _, fate := range record.Fates {
		borrow(fate.ID)
	}
	for _, move := range record.Moves {
		borrow(move.ID)
	}
	trial.apply(record, Position{})
	return trial.Totals
}
