package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
)

const (
	segmentSuffix      = ".journal"
	damagedInfix       = ".damaged-"
	defaultSegmentSize = 8 << 20
)

// Position is where a record lies.
type Position struct {
	Segment int
	Offset  int64
	Length  int64
}

// Compare orders positions from the oldest to the newest.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Segment, other.Segment), cmp.Compare(p.Offset, other.Offset))
}

func (p Position) end() int64 { return p.Offset + p.Length }

// ErrNewerFormat means that a later vaultd wrote the journal.
var ErrNewerFormat = errors.New("the journal was written by a newer vaultd")

// DamageError is a fault anywhere but in the last, unfinished record.
type DamageError struct {
	File   string
	Offset int64
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("the journal is damaged at byte %d of %s, so nothing is written; restore that file "+
		"from a backup, or set the damaged records aside with: vaultctl verify --yes", e.Offset, e.File)
}

// segments is the folder of numbered journal files.
type segments struct {
	fsys durable.FS
	dir  string
}

func (s segments) path(number int) string {
	return filepath.Join(s.dir, fmt.Sprintf("%08d%s", number, segmentSuffix))
}

// newest returns the highest segment number, or 0 if there is none.
func (s segments) newest() (int, error) {
	last, _, err := s.list()
	return last, err
}

// list returns the highest segment number, and the latest copy that Salvage set aside.
func (s segments) list() (last int, salvage string, err error) {
	entries, err := s.fsys.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, "", err
	}
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), segmentSuffix); ok {
			number, _ := strconv.Atoi(stem)
			last = max(last, number)
		} else if _, id, ok := strings.Cut(entry.Name(), damagedInfix); ok {
			salvage = max(salvage, id)
		}
	}
	return last, salvage, nil
}

func (s segments) create(number int) (Position, error) {
	header, err := encode(&Record{Format: Format})
	if err == nil {
		err = durable.Create(s.fsys, s.path(number), header, durable.PrivateFile)
	}
	return Position{Segment: number, Length: int64(len(header))}, err
}

// read returns up to length bytes from offset, and the segment's size.
func (s segments) read(number int, offset, length int64) (content []byte, size int64, err error) {
	file, err := s.fsys.OpenFile(s.path(number), os.O_RDONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, &DamageError{File: s.path(number)}
	} else if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	content = make([]byte, max(min(length, info.Size()-offset), 0))
	n, err := file.ReadAt(content, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return content[:n], info.Size(), err
}

// scan visits the records of one segment from offset on, and reports whether
// a torn record follows them.
func (s segments) scan(number int, offset int64, visit func(*Record, Position)) (torn bool, err error) {
	content, size, err := s.read(number, offset, durable.NoLimit)
	if err != nil {
		return false, err
	}
	if size < offset || size == 0 {
		return false, &DamageError{File: s.path(number), Offset: size}
	}
	for line := range bytes.Lines(content) {
		at := Position{Segment: number, Offset: offset, Length: int64(len(line))}
		content, offset = content[len(line):], at.end()
		record, ok := decode(line, false)
		switch {
		case isBlank(line):
			visit(&Record{}, at)
		case !ok && at.Offset > 0 && !holdsRecord(content) && !endsInRecord(line):
			return true, nil
		case !ok:
			return false, &DamageError{File: s.path(number), Offset: at.Offset}
		case record.Format > Format:
			return false, newerFormat(record.Format)
		default:
			visit(record, at)
		}
	}
	return false, nil
}

// holdsRecord tells damage from a torn tail, after which nothing was written.
func holdsRecord(content []byte) bool {
	for line := range bytes.Lines(content) {
		if _, shaped := claimedSum(line); shaped {
			return true
		}
	}
	return false
}

// endsInRecord recognises two records that have lost the newline between them.
func endsInRecord(line []byte) bool {
	start := bytes.LastIndex(line, []byte(` {"action":`)) - sumWidth
	if start <= 0 {
		return false
	}
	_, _, whole := split(line[start:])
	return whole
}

func newerFormat(format int) error {
	return fmt.Errorf("%w (format %d; this one reads up to %d); upgrade vaultd", ErrNewerFormat, format, Format)
}
