package learn

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

// The version in a file's name changes whenever training would give another result.
const (
	trainingFile = "classifier-2.gob"
	summaryFile  = "classifier-2.json"
)

// training is the result of one training, as it is saved.
type training struct {
	Classifier *classify.Classifier
	Tally      tally
	Placements map[uint64]placement
	// Embedder identifies the embedding model that it learnt from, if any.
	Embedder string
}

// sealed guards a cache that a power cut may leave garbled.
type sealed struct {
	Content  []byte
	Checksum uint32
}

// load returns the saved training. Its Classifier is nil if there is none to use.
func load(cfg config.Config) training {
	var file sealed
	var t training
	content, err := durable.ReadFile(durable.OS, filepath.Join(cfg.CacheDir(), trainingFile), durable.NoLimit)
	if err != nil || decode(content, &file) != nil || crc32.ChecksumIEEE(file.Content) != file.Checksum || decode(file.Content, &t) != nil {
		return training{}
	}
	return t
}

func (t training) save(cfg config.Config) error {
	var content, file bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(t); err != nil {
		return err
	}
	if err := gob.NewEncoder(&file).Encode(sealed{content.Bytes(), crc32.ChecksumIEEE(content.Bytes())}); err != nil {
		return err
	}
	return write(filepath.Join(cfg.CacheDir(), trainingFile), file.Bytes())
}

// write saves a cache, whose folder may have been deleted.
func write(name string, content []byte) error {
	if err := durable.MkdirAll(durable.OS, filepath.Dir(name), durable.PrivateDir); err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, name, content)
}

func decode(content []byte, into any) error {
	return gob.NewDecoder(bytes.NewReader(content)).Decode(into)
}

// Summary describes the calibration in force, for doctor.
type Summary struct {
	classify.Summary
	// Model and MaxWrong are the settings that it was made for.
	Model    string  `json:"model"`
	MaxWrong float64 `json:"max_wrong"`
}

// Filing says from how sure a drop is filed.
func (s Summary) Filing() string {
	if s.Threshold > 1 {
		return "these folders cannot be told apart within max_wrong, so every drop is parked"
	}
	return fmt.Sprintf("%s; a drop is filed from %d%% sure", plain.Count(s.Notes, "note"), int(100*s.Threshold))
}

// Weight says how much the model's word counts.
func (s Summary) Weight() string {
	if s.ModelUseless {
		return "the model adds nothing on this vault, so it gets no weight"
	}
	return fmt.Sprintf("%.2f, after trials on %s", s.ModelWeight, plain.Count(s.ModelTrials, "note"))
}

// ReadSummary returns the latest calibration's summary. Before the first
// training, the error is fs.ErrNotExist.
func ReadSummary(cfg config.Config) (Summary, error) {
	var s Summary
	content, err := durable.ReadFile(durable.OS, filepath.Join(cfg.CacheDir(), summaryFile), durable.NoLimit)
	if err != nil {
		return s, err
	}
	err = json.Unmarshal(content, &s)
	return s, err
}

func (s Summary) save(cfg config.Config) error {
	if old, err := ReadSummary(cfg); err == nil && old == s {
		return nil
	}
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return write(filepath.Join(cfg.CacheDir(), summaryFile), content)
}
