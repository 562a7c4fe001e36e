package journal

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/durable/faultfs"
	"github.com/vaultd/vaultd/pkg/vault"
)

var (
	folder = filepath.FromSlash("/journal")
	noon   = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func empty(t rapid.TB) (*faultfs.Disk, *Journal) {
	disk := faultfs.New(noon)
	check(t, disk.Mkdir(folder, durable.PrivateDir))
	j, err := Open(disk, folder)
	check(t, err)
	return disk, j
}

func settled(id string, outcome Outcome) Record {
	return Record{Action: Settle, ID: id, Time: noon, By: ByVaultd, Fates: []Fate{{ID: id, Outcome: outcome, Path: id + ".md", Fingerprint: "of " + id}}}
}

// filled returns a journal of some filed drops, and the bytes of its one segment.
func filled(t rapid.TB, drops int) (*faultfs.Disk, *Journal, []byte) {
	disk, j := empty(t)
	for i := range drops {
		check(t, j.Append(settled(fmt.Sprint("drop", i), Filed)))
	}
	content, err := durable.ReadFile(disk, j.path(1), durable.NoLimit)
	check(t, err)
	return disk, j, content
}

func isDamage(err error) bool {
	_, damaged := errors.AsType[*DamageError](err)
	return damaged
}

func TestEveryReaderAgreesWithTheWriter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		disk, j := empty(t)
		j.SegmentSize = rapid.Int64Range(1, 4000).Draw(t, "segment size")
		follower, err := Open(disk, folder)
		check(t, err)
		outcomes, originals := map[string]Outcome{}, map[string]vault.Text{}
		fingerprints, oldestFirst := []string{"x", "y"}, []string{}
		for range rapid.IntRange(1, 30).Draw(t, "records") {
			id := rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "id")
			record := settled(id, rapid.SampledFrom([]Outcome{Filed, Parked, Duplicate, Rejected, Undone}).Draw(t, "outcome"))
			record.Originals = map[string]vault.Text{id: vault.Text(rapid.SliceOf(rapid.Byte()).Draw(t, "original"))}
			record.Fates[0].Fingerprint = rapid.SampledFrom(fingerprints).Draw(t, "fingerprint")
			closing := rapid.SampledFrom([]Action{"", Done, Abort}).Draw(t, "closing")
			if closing != "" {
				record.Graphify = []string{"a.md"}
			}
			check(t, j.Append(record))
			if closing != "" {
				check(t, follower.Refresh())
				check(t, j.Append(Record{Action: closing, ID: id}))
			}
			if closing != Abort {
				outcomes[id], originals[id] = record.Fates[0].Outcome, record.Originals[id]
				oldestFirst = append(oldestFirst, id)
			}
			if rapid.Bool().Draw(t, "checkpoint") {
				j.unsavedCount = 1 << 20
				check(t, j.Checkpoint())
			}
		}

		opened, openErr := Open(disk, folder)
		replayed, replayErr := Replay(disk, folder)
		totals, totalsErr := ReadTotals(disk, folder)
		check(t, errors.Join(openErr, replayErr, totalsErr, follower.Refresh()))
		for _, reader := range []*Journal{opened, replayed, follower} {
			sameDrops := maps.Equal(maps.Collect(reader.State.Drops.All()), maps.Collect(j.State.Drops.All()))
			if !sameDrops || reader.State.Drops.Len() != len(outcomes) || !reflect.DeepEqual(reader.State.Standing, j.State.Standing) {
				t.Fatalf("a reader has %+v, the writer %+v", reader.State, j.State)
			}
			for _, fingerprint := range fingerprints {
				want := ""
				for _, id := range oldestFirst {
					if drop := j.State.Drops.Get(id); drop.Fingerprint == fingerprint && (drop.Outcome == Filed || drop.Outcome == Parked) {
						want = id
					}
				}
				if got, _ := reader.State.FirstCopy(fingerprint); got != want {
					t.Fatalf("the copy of %s is %q, want %q", fingerprint, got, want)
				}
			}
		}
		want := Totals{Unattended: totals.Unattended, Corrected: totals.Corrected}
		for id, outcome := range outcomes {
			want.count(outcome, 1)
			record, err := opened.Read(opened.State.Drops.Get(id).At, true)
			if err != nil || record.Originals[id] != originals[id] {
				t.Fatalf("the original of %s reads as %+v, %v", id, record, err)
			}
		}
		if totals != want || totals != j.State.Totals {
			t.Fatalf("totals %+v, in the state %+v, want %+v", totals, j.State.Totals, want)
		}
	})
}

func TestATornTailIsSurvivedAtAnyLength(t *testing.T) {
	disk, j, content := filled(t, 2)
	for size := int(j.last.Offset); size < len(content); size++ {
		check(t, durable.Replace(disk, j.path(1), content[:size], durable.PrivateFile))
		torn, err := Open(disk, folder)
		check(t, err)
		check(t, torn.Append(settled("next", Parked)))
		if totals, err := ReadTotals(disk, folder); err != nil || totals.Filed != 1 || totals.Parked != 1 {
			t.Fatalf("cut at %d: %+v, %v", size, totals, err)
		}
		_, err = Replay(disk, folder)
		check(t, err)
	}
}

func TestAnyEarlierDamageIsFoundAndSalvaged(t *testing.T) {
	const drops = 3
	original, j, content := filled(t, drops)
	j.unsavedCount = 1 << 20
	check(t, j.Checkpoint())
	for at := range int(j.last.Offset) {
		disk, damaged := original.Kill(), slices.Clone(content)
		damaged[at] ^= 1
		check(t, durable.Replace(disk, j.path(1), damaged, durable.PrivateFile))
		if _, err := Open(disk, folder); !isDamage(err) {
			t.Fatalf("a flipped bit at %d gives %v", at, err)
		}
		lost, err := Salvage(disk, folder)
		check(t, err)
		salvaged, err := Open(disk, folder)
		check(t, err)
		// A lost newline takes the records on both its sides.
		if kept := salvaged.State.Drops.Len(); lost != 1 || kept < drops-2 || (kept < drops-1 && content[at] != '\n') {
			t.Fatalf("a flipped bit at %d loses %d lines and keeps %d drops", at, lost, kept)
		}
		check(t, salvaged.Append(settled("next", Filed)))
	}
}

func TestARunningProcessNoticesASalvage(t *testing.T) {
	disk, j, content := filled(t, 3)
	check(t, durable.Replace(disk, j.path(1), bytes.Replace(content, []byte("drop0"), []byte("dropX"), 1), durable.PrivateFile))
	_, err := Salvage(disk, folder)
	check(t, err)
	if err := j.Refresh(); !errors.Is(err, errSalvaged) {
		t.Errorf("got %v", err)
	}
}

func TestAMissingSegmentIsDamage(t *testing.T) {
	disk, j := empty(t)
	j.SegmentSize = 1
	for _, id := range []string{"a", "b", "c"} {
		check(t, j.Append(settled(id, Filed)))
	}
	check(t, disk.Remove(j.path(2)))
	if _, err := Open(disk, folder); !isDamage(err) {
		t.Fatalf("got %v", err)
	}
	_, err := Salvage(disk, folder)
	check(t, err)
	if j, err = Open(disk, folder); err != nil || j.State.Drops.Len() != 2 {
		t.Errorf("after salvage: %+v, %v", j.State.Drops, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	disk, j, _ := filled(t, 1)
	header, err := encode(&Record{Format: Format + 1})
	check(t, err)
	check(t, durable.Create(disk, j.path(2), append(header, "in a shape of its own\n"...), durable.PrivateFile))
	_, openErr := Open(disk, folder)
	_, totalsErr := ReadTotals(disk, folder)
	_, salvageErr := Salvage(disk, folder)
	for _, err := range []error{j.Refresh(), openErr, totalsErr, salvageErr} {
		if !errors.Is(err, ErrNewerFormat) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOpenReplaysOnlyWhatFollowsTheCheckpoint(t *testing.T) {
	disk, j, _ := filled(t, 300)
	check(t, j.Checkpoint())
	check(t, j.Append(settled("last", Filed)))
	opened, err := Open(disk, folder)
	if err != nil || opened.unsavedCount != 1 || opened.State.Drops.Len() != 301 {
		t.Errorf("replayed %d records for %d drops: %v", opened.unsavedCount, opened.State.Drops.Len(), err)
	}
}

func TestATailSeesOnlyNewFates(t *testing.T) {
	for drops := range 3 {
		disk, j := empty(t)
		j.SegmentSize = 1
		for i := range drops {
			check(t, j.Append(settled(fmt.Sprint(i), Filed)))
		}
		tail, err := Follow(disk, folder)
		check(t, errors.Join(err, j.Append(settled("new", Parked))))
		if fates, err := tail.Next(); err != nil || len(fates) != 1 || fates[0].ID != "new" {
			t.Errorf("after %d drops: %+v, %v", drops, fates, err)
		}
	}
}

// FuzzSegment holds that any bytes are either read or refused, and that what is
// refused as damage can be salvaged and written to.
func FuzzSegment(f *testing.F) {
	_, _, content := filled(f, 2)
	f.Add(content, false)
	f.Add(content[:len(content)-9], false)
	f.Add([]byte("\x00\n\n00000000 \n"), false)
	f.Add([]byte(`{"action":"settle","intent":true,"fates":[{"id":"a"}],"moves":[{"id":"b"}]}`+"\t"+`{"originals":{"a":{"base64":"/w=="}}}`), true)
	f.Fuzz(func(t *testing.T, data []byte, sign bool) {
		if sign {
			data = slices.Concat(content, signed(data))
		}
		disk, j := empty(t)
		check(t, durable.Create(disk, j.path(1), data, durable.PrivateFile))
		_, _ = ReadTotals(disk, folder)
		j, err := Open(disk, folder)
		if isDamage(err) {
			if _, err = Salvage(disk, folder); err == nil {
				j, err = Open(disk, folder)
			}
		}
		if errors.Is(err, ErrNewerFormat) {
			return
		}
		check(t, err)
		check(t, j.Append(settled("next", Filed)))
		if j, err = Replay(disk, folder); err != nil || j.State.Drops.Get("next") == nil {
			t.Fatalf("the next record is lost: %v", err)
		}
	})
}

// BenchmarkOpen loads a history of 100,000 drops, each with 1 kB of text.
func BenchmarkOpen(b *testing.B) {
	dir := b.TempDir()
	s := segments{durable.OS, dir}
	text := vault.Text(bytes.Repeat([]byte("A line of a lesson. "), 50))
	for number := 1; number <= 40; number++ {
		_, err := s.create(number)
		check(b, err)
		var content []byte
		for range 2500 {
			id := NewID()
			record := settled(id, Filed)
			record.Intent, record.Originals = true, map[string]vault.Text{id: text}
			record.Edits = []vault.Edit{vault.NewEdit("Resources/topic/"+id+".md", nil, vault.Hunk{Inserted: text})}
			intent, intentErr := encode(&record)
			done, doneErr := encode(&Record{Action: Done, ID: id})
			check(b, errors.Join(intentErr, doneErr))
			content = append(append(content, intent...), done...)
		}
		check(b, durable.Append(durable.OS, s.path(number), content))
	}
	j, err := Open(durable.OS, dir)
	check(b, errors.Join(err, j.Checkpoint()))
	for name, load := range map[string]func(durable.FS, string) (*Journal, error){"checkpoint": Open, "replay": Replay} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if j, err := load(durable.OS, dir); err != nil || j.State.Drops.Len() != 100_000 {
					b.Fatal(j.State.Drops.Len(), err)
				}
			}
		})
	}
}
