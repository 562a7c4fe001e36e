package queue_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/queue"
)

func FuzzParkedLine(f *testing.F) {
	f.Add("why --> not\n<!-- this", []byte("\xff\xfea\x00"))
	f.Add("<!-->", []byte("text"))
	f.Add("", []byte("<!-- parked: before -->\n"))
	f.Fuzz(func(t *testing.T, reason string, drop []byte) {
		parked := queue.WithReason(reason, drop)
		line, _, _ := strings.Cut(string(parked), "\n")
		if _, back := queue.SplitParked(parked); !bytes.Equal(back, drop) || strings.Index(line, "-->") != len(line)-3 {
			t.Errorf("%q gave back %q", parked, back)
		}
	})
}

func TestAFileIsReadyOnceItIsKnownToBeWhole(t *testing.T) {
	now := time.Now()
	settler := queue.NewSettler()
	items := []queue.Item{
		{Path: "raw/old.md", Modified: now.Add(-time.Minute)},
		{Path: "raw/renamed.md", Modified: now},
		{Path: "raw/ticket.01JQ8Z6K3M9V2T4X7B5N0C1D8E.md", Modified: now},
		{Path: "raw/growing.md", Modified: now},
		{Path: "raw/future.md", Modified: now.Add(time.Hour)},
	}
	settler.Renamed("raw/renamed.md.tmp", now)
	if ready, wait := settler.Sift(items, now); len(ready) != 3 || wait != queue.QuietPeriod {
		t.Fatalf("got %v, %v", ready, wait)
	}
	items[3].Modified = now.Add(time.Second)
	if ready, wait := settler.Sift(items[3:], now.Add(queue.QuietPeriod)); len(ready) != 1 || ready[0] != items[4] || wait != time.Second {
		t.Fatalf("got %v, %v", ready, wait)
	}
}
