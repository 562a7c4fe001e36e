package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
)

// A line is: eight hex digits of CRC-32, a space, the record as JSON, a tab, its
// payload as JSON, a newline. The sum covers what lies between space and newline.
const sumWidth = 8

func encode(record *Record) ([]byte, error) {
	head, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(record.Payload)
	if err != nil {
		return nil, err
	}
	return signed(append(append(head, '\t'), payload...)), nil
}

func signed(body []byte) []byte {
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(body), body)
}

// split returns the two halves of a line, if it is whole.
func split(line []byte) (head, payload []byte, ok bool) {
	sum, ok := claimedSum(line)
	if !ok {
		return nil, nil, false
	}
	body := line[sumWidth+1 : len(line)-1]
	if crc32.ChecksumIEEE(body) != sum {
		return nil, nil, false
	}
	return bytes.Cut(body, []byte("\t"))
}

// claimedSum returns the checksum of a line that at least has a record's shape.
func claimedSum(line []byte) (uint32, bool) {
	if len(line) < sumWidth+2 || line[sumWidth] != ' ' || line[len(line)-1] != '\n' {
		return 0, false
	}
	sum, err := strconv.ParseUint(string(line[:sumWidth]), 16, 32)
	return uint32(sum), err == nil
}

func decode(line []byte, withPayload bool) (*Record, bool) {
	head, payload, ok := split(line)
	record := new(Record)
	if !ok || json.Unmarshal(head, record) != nil {
		return nil, false
	}
	return record, !withPayload || json.Unmarshal(payload, &record.Payload) == nil
}

// isBlank recognises the place of a damaged record that Salvage has cleared.
func isBlank(line []byte) bool {
	return bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimLeft(line, " ")) == 1
}
