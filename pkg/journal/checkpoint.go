package journal

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"path/filepath"
	"slices"

	"github.com/vaultd/vaultd/pkg/durable"
)

// checkpointName changes with the shape of State: a checkpoint is only a cache.
const checkpointName = "checkpoint-2"

// checkpoint is the state as of one record, with what is needed to notice that
// the segments it sums up have changed since.
type checkpoint struct {
	Drops    packed
	Standing Standing
	Last     Position
	// Sum covers Last's segment up to there; Sealed stamps the ones before it.
	Sum    uint32
	Sealed []stamp
}

type stamp struct{ Size, Modified int64 }

// Checkpoint saves the state once enough records have gathered to make replaying
// them slower than loading it.
func (j *Journal) Checkpoint() error {
	if j.pending != nil || j.unsavedCount < max(256, j.State.Drops.Len()/100) {
		return nil
	}
	saved := checkpoint{Drops: pack(&j.State.Drops), Standing: j.State.Standing, Last: j.last}
	var err error
	if saved.Sum, saved.Sealed, err = j.fingerprint(j.last); err != nil {
		return err
	}
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(saved); err != nil {
		return err
	}
	j.State.Drops, j.unsavedCount = newDrops(saved.Drops), 0
	summed := binary.BigEndian.AppendUint32(content.Bytes(), crc32.ChecksumIEEE(content.Bytes()))
	return durable.WriteCache(j.fsys, filepath.Join(j.dir, checkpointName), summed)
}

// loadCheckpoint does nothing when in doubt: a replay finds out what is wrong.
func (j *Journal) loadCheckpoint() {
	content, err := durable.ReadFile(j.fsys, filepath.Join(j.dir, checkpointName), durable.NoLimit)
	end := len(content) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) {
		return
	}
	saved := checkpoint{Standing: newState().Standing}
	if gob.NewDecoder(bytes.NewReader(content)).Decode(&saved) != nil {
		return
	}
	if sum, sealed, err := j.fingerprint(saved.Last); err != nil || sum != saved.Sum || !slices.Equal(sealed, saved.Sealed) {
		return
	}
	j.State, j.last = &State{newDrops(saved.Drops), saved.Standing}, saved.Last
}

func (s segments) dropCheckpoint() error {
	return durable.Discard(s.fsys, filepath.Join(s.dir, checkpointName))
}

func (j *Journal) fingerprint(last Position) (sum uint32, sealed []stamp, err error) {
	for number := 1; number < last.Segment; number++ {
		info, err := j.fsys.Lstat(j.path(number))
		if err != nil {
			return 0, nil, err
		}
		sealed = append(sealed, stamp{info.Size(), info.ModTime().UnixNano()})
	}
	content, _, err := j.read(last.Segment, 0, last.end())
	return crc32.ChecksumIEEE(content), sealed, err
}
