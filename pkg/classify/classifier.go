package classify

import (
	"bytes"
	"encoding/gob"
	"errors"
)

// Classifier is what has been learnt from a vault. It never changes.
type Classifier struct {
	learnt
	names  names
	labels []string
}

// learnt is the part of a Classifier that is saved.
type learnt struct {
	Topics *topics
	Scopes *scopes
}

func newClassifier(l learnt) *Classifier {
	return &Classifier{learnt: l, names: newNames(l.Topics.Folders), labels: labelFolders(l.Topics.Folders)}
}

// MarshalBinary implements encoding.BinaryMarshaler.
func (c *Classifier) MarshalBinary() ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(c.learnt)
	return encoded.Bytes(), err
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (c *Classifier) UnmarshalBinary(encoded []byte) error {
	var l learnt
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&l); err != nil {
		return err
	}
	if l.Topics == nil || l.Scopes == nil || len(l.Topics.Text.Weights) != textFeatures || len(l.Scopes.Fusion.Weights) != scopeFeatures {
		return errors.New("the classifier is of another version")
	}
	*c = *newClassifier(l)
	return nil
}

// Embedded reports whether c has learnt from embeddings, and so can use a drop's.
func (c *Classifier) Embedded() bool { return c.Topics.Space != nil }
