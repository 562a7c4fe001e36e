package journal

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Salvage makes a damaged journal usable, and returns how many records it lost.
// Each damaged segment is first copied aside; its bad lines then become blanks,
// so that every other record keeps its position. The caller holds the write lock.
func Salvage(fsys durable.FS, dir string) (lost int, err error) {
	s := segments{fsys, dir}
	newest, err := s.newest()
	if err != nil {
		return 0, err
	}
	for number := 1; number <= newest; number++ {
		cleared, err := s.salvage(number)
		if lost += cleared; err != nil {
			return lost, err
		}
	}
	return lost, s.dropCheckpoint()
}

func (s segments) salvage(number int) (lost int, err error) {
	name := s.path(number)
	damaged, err := durable.ReadFile(s.fsys, name, durable.NoLimit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	if len(damaged) == 0 {
		if err := durable.Discard(s.fsys, name); err != nil {
			return 0, err
		}
		_, err := s.create(number)
		return 0, err
	}
	var mended []byte
	for line := range bytes.Lines(damaged) {
		if record, ok := decode(line, true); ok && record.Format > Format {
			return 0, newerFormat(record.Format)
		} else if !ok && !isBlank(line) {
			line = append(bytes.Repeat([]byte(" "), len(line)-1), '\n')
			lost++
		}
		mended = append(mended, line...)
	}
	if lost == 0 {
		return 0, nil
	}
	if err := durable.Create(s.fsys, name+damagedInfix+NewID(), damaged, durable.PrivateFile); err != nil {
		return 0, err
	}
	return lost, durable.Replace(s.fsys, name, mended, durable.PrivateFile)
}
