package embed

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// record is one vector as stored: the text's hash, a scale, one signed byte
// for each dimension, and a checksum. Bytes make a quarter of the file that
// floats would, and move a cosine by about a thousandth.
type record []byte

const (
	hashSize     = 32
	valuesOffset = hashSize + 4
	overhead     = valuesOffset + crc32.Size
)

// newRecord stores vector at length 1. The checksum is left for seal.
func newRecord(hash string, vector []float32) record {
	r := make(record, overhead+len(vector))
	copy(r[:hashSize], hash)
	largest := math.SmallestNonzeroFloat64
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	var squares float64
	for i, x := range vector {
		value := math.Round(float64(x) / largest * math.MaxInt8)
		r.values()[i] = byte(int8(value))
		squares += value * value
	}
	binary.LittleEndian.PutUint32(r[hashSize:], math.Float32bits(float32(1/math.Sqrt(max(1, squares)))))
	return r
}

func (r record) hash() []byte   { return r[:hashSize] }
func (r record) values() []byte { return r[valuesOffset : len(r)-crc32.Size] }
func (r record) scale() float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(r[hashSize:]))
}

// seal ties the checksum to the model, whose seed it starts from.
func (r record) seal(seed uint32) {
	binary.LittleEndian.PutUint32(r[len(r)-crc32.Size:], r.checksum(seed))
}

func (r record) sound(seed uint32) bool {
	return binary.LittleEndian.Uint32(r[len(r)-crc32.Size:]) == r.checksum(seed)
}

func (r record) checksum(seed uint32) uint32 {
	return crc32.Update(seed, crc32.IEEETable, r[:len(r)-crc32.Size])
}

func (r record) vector() []float32 {
	if r == nil {
		return nil
	}
	vector, scale := make([]float32, len(r.values())), r.scale()
	for i, value := range r.values() {
		vector[i] = float32(int8(value)) * scale
	}
	return vector
}

func (r record) cosine(other record) float64 {
	var dot int32
	values := r.values()
	others := other.values()[:len(values)]
	for i, value := range values {
		dot += int32(int8(value)) * int32(int8(others[i]))
	}
	return float64(float32(dot) * r.scale() * other.scale())
}
