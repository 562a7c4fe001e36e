package embed

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vaultd/vaultd/pkg/durable"
)

// maxDimensions keeps a damaged header from asking for much memory.
const maxDimensions = 1 << 16

// header is the cache file's first line, in JSON. Records follow it.
type header struct {
	Tag        string `json:"tag"`
	Identity   string `json:"identity"`
	Dimensions int    `json:"dimensions"`
}

func (h header) line() []byte {
	line, _ := json.Marshal(h) // strings and integers always encode
	return append(line, '\n')
}

// scan yields the sound records of a cache file, reusing one buffer. The file
// is a cache, so what cannot be read is simply not there.
func scan(path string, accept func(header) bool) iter.Seq[record] {
	return func(yield func(record) bool) {
		file, err := durable.OS.OpenFile(path, os.O_RDONLY, 0)
		if err != nil {
			return
		}
		defer file.Close()
		reader := bufio.NewReaderSize(file, 1<<18)
		line, _ := reader.ReadSlice('\n')
		var h header
		if json.Unmarshal(line, &h) != nil || h.Dimensions < 1 || h.Dimensions > maxDimensions || !accept(h) {
			return
		}
		seed, r := crc32.ChecksumIEEE(line), make(record, overhead+h.Dimensions)
		for {
			if _, err := io.ReadFull(reader, r); err != nil || r.sound(seed) && !yield(r) {
				return
			}
		}
	}
}

// table is the cache file in memory.
type table struct {
	path, tag string
	header    header
	records   map[string]record // nil until loaded
}

func (t *table) load() {
	if t.records != nil {
		return
	}
	t.records = map[string]record{}
	for r := range scan(t.path, func(h header) bool { t.header = h; return h.Tag == t.tag }) {
		t.records[string(r.hash())] = bytes.Clone(r)
	}
}

func (t *table) find(hash string) record {
	t.load()
	return t.records[hash]
}

// append adds records, and starts afresh if they are another model's.
func (t *table) append(h header, records []record) error {
	t.load()
	sameModel := h == t.header
	if !sameModel {
		t.header, t.records = h, map[string]record{}
	}
	line := h.line()
	for _, r := range records {
		r.seal(crc32.ChecksumIEEE(line))
		t.records[string(r.hash())] = r
	}
	info, err := durable.OS.Lstat(t.path)
	if !sameModel || err != nil || (info.Size()-int64(len(line)))%int64(overhead+h.Dimensions) != 0 {
		return t.rewrite() // after a torn tail, appended records would be out of step
	}
	file, err := durable.OS.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(slices.Concat(records...))
	return errors.Join(err, file.Close())
}

// prune forgets the texts that are not live, once they are most of the file.
func (t *table) prune(live map[string]bool) error {
	const slack = 1000 // leaves room for drops that wait for review
	if len(t.records) <= 2*len(live)+slack {
		return nil
	}
	maps.DeleteFunc(t.records, func(hash string, _ record) bool { return !live[hash] })
	return t.rewrite()
}

func (t *table) rewrite() error {
	content := t.header.line()
	for _, r := range t.records {
		content = append(content, r...)
	}
	if err := durable.MkdirAll(durable.OS, filepath.Dir(t.path), durable.PrivateDir); err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, t.path, content)
}
