package e2e

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	random "math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/queue"
)

// TestKills kills the real daemon again and again while producers drop, a
// reviewer accepts and an editor saves. VAULTD_TEST_KILLS sets how often.
func TestKills(t *testing.T) {
	t.Parallel()
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("VAULTD_TEST_KILLS"), "24"))
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	inFlight := 0
	for round := range kills {
		var others sync.WaitGroup
		daemon, size := s.command("vaultd"), s.journalSize()
		var output bytes.Buffer
		daemon.Stderr = &output
		s.check(daemon.Start())
		others.Go(func() { s.dropByCommand("--folder", "git") })
		others.Go(func() { s.dropByCommand("--project", "Atlas", "--log", "decision") })
		others.Go(func() { s.dropFiles(round) })
		others.Go(func() { s.save(draftNote, fmt.Sprintf("Draft %d\n", round)) })
		if round%4 == 3 {
			others.Go(s.review)
		}
		// The journal grows with a recovery's first step or a drop's: aim just after that.
		for deadline := time.Now().Add(patience); s.journalSize() == size && time.Now().Before(deadline); {
			time.Sleep(200 * time.Microsecond)
		}
		time.Sleep(random.N(time.Millisecond << random.IntN(6)))
		killErr := daemon.Process.Kill()
		_ = daemon.Wait()
		others.Wait()
		if killErr != nil || s.journalSize() == size {
			t.Fatalf("the daemon did nothing in round %d: %v\n%s", round, killErr, &output)
		}
		if claims, _ := s.outbox.Claims(); len(claims) > 0 {
			inFlight++
		}
		// Before the recovery, a person adds to the log that it may have to finish.
		log, err := os.ReadFile(filepath.Join(s.vault, decisions))
		s.check(err)
		s.save(decisions, fmt.Sprintf("%s\nRemark %d.\n", log, round))
	}
	s.run("", "vaultd", "--once")
	parked := s.checkFates()
	s.checkVerify()
	s.checkUndo(kills)
	t.Logf("%d kills, %d of them with a drop in flight; %d drops, %d of them left parked", kills, inFlight, len(s.copies), parked)
}

const (
	decisions = "Projects/Atlas/Decisions.md"
	draftNote = "Resources/git/draft.md"
)

// newText returns a drop's text, between two marks that show it to be whole.
func (s *site) newText(copies int) (token, text string) {
	token = rand.Text()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.copies[token] = copies
	return token, fmt.Sprintf("Restart the docker container.\n\n```\nbegin %s\n%s %s %s\nend %[1]s\n```\n", token, rand.Text(), rand.Text(), rand.Text())
}

var mark = regexp.MustCompile(`(?m)^(begin|end) \w{26}$`)

func (s *site) dropByCommand(flags ...string) {
	token, text := s.newText(1)
	s.run(text, "vaultctl", append([]string{"drop", "--subject", token}, flags...)...)
}

// dropFiles queues an unsorted drop, a pre-routed one, or one drop twice.
func (s *site) dropFiles(round int) {
	kind := []struct {
		head   string
		copies int
	}{
		{"---\nsubject: About %s\n---\n", 1},
		{"<!-- obsidian: append path=\"Inbox/%.1s.md\" -->\n", 1},
		{"---\nsubject: Twice %s\nfolder: python\n---\n", 2},
	}[round%3]
	token, text := s.newText(kind.copies)
	for range kind.copies {
		_, err := s.outbox.Submit("drop", []byte(fmt.Sprintf(kind.head, token)+text))
		s.check(err)
	}
}

// review accepts the oldest parked drop, if there is one.
func (s *site) review() {
	if id := regexp.MustCompile(`"id":"(\w{26})"`).FindSubmatch(s.run("", "vaultctl", "review", "list", "--json")); id != nil {
		s.run("", "vaultctl", "review", "accept", string(id[1]), "--folder", "docker")
	}
}

func (s *site) marks(dir string) map[string]int {
	counts := map[string]int{}
	for _, content := range s.files(dir) {
		for _, found := range mark.FindAllString(content, -1) {
			counts[found]++
		}
	}
	return counts
}

// checkFates demands that each drop is whole in the vault once or else parked,
// and that the outbox keeps each file.
func (s *site) checkFates() (parked int) {
	filed, inReview, kept := s.marks(s.vault), s.marks(s.outbox.Abs(queue.ReviewDir)), s.marks(s.outbox.Root)
	total := 0
	for token, copies := range s.copies {
		begin, end := "begin "+token, "end "+token
		if filed[begin]+inReview[begin] != 1 || filed[end] != filed[begin] || kept[begin] != copies || kept[end] != copies {
			s.Errorf("%s, dropped %d times: begun in the vault %d times, ended %d, parked %d, kept %d",
				token, copies, filed[begin], filed[end], inReview[begin], kept[end])
		}
		parked, total = parked+inReview[begin], total+copies
	}
	var status app.Status
	s.check(json.Unmarshal(s.run("", "vaultctl", "status", "--json"), &status))
	if status.Pending+len(status.InFlight) > 0 || status.Parked != parked || status.Accepted+status.Parked+status.Duplicates != total {
		s.Errorf("after %d files, %d of them parked, the status is %+v", total, parked, status)
	}
	return parked
}

// checkVerify allows a kill to leave temporary files, and nothing else.
func (s *site) checkVerify() {
	var report app.Verification
	s.check(json.Unmarshal(s.run("", "vaultctl", "verify", "--yes", "--json"), &report))
	for _, fault := range report.Faults {
		if !strings.Contains(fault.Problem, ".tmp") {
			s.Errorf("verify finds %+v", fault)
		}
	}
}

// checkUndo takes everything back, which must leave just what the person wrote.
func (s *site) checkUndo(rounds int) {
	s.run("", "vaultctl", "undo", "--since", "2000-01-01", "--yes")
	got, want := s.files(s.vault), maps.Clone(s.original)
	want[draftNote] = fmt.Sprintf("Draft %d\n", rounds-1)
	for round := range rounds {
		want[decisions] += fmt.Sprintf("\nRemark %d.\n", round)
	}
	// A day's heading stays for the remarks that stand under it.
	days := regexp.MustCompile(`\n+(## [-\d]+\n+)*`)
	got[decisions], want[decisions] = days.ReplaceAllString(got[decisions], "\n"), days.ReplaceAllString(want[decisions], "\n")
	for rel := range got {
		if _, wanted := want[rel]; !wanted {
			want[rel] = "(no such note)"
		}
	}
	for rel, content := range want {
		if got[rel] != content {
			s.Errorf("after undoing everything, %s is\n%.2000s\nand not\n%.2000s", rel, got[rel], content)
		}
	}
}
