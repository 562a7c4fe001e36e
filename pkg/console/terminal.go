package console

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/vaultd/vaultd/pkg/plain"
)

var answers = sync.OnceValue(func() *bufio.Reader { return bufio.NewReader(os.Stdin) })

// IsTerminal reports whether a person is at that stream.
func IsTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Interactive reports whether questions can be asked.
func Interactive() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stdout) }

// Ask returns the typed line, or the proposal if it is empty or nobody can be asked.
func Ask(question, proposal string) string {
	if !Interactive() {
		return proposal
	}
	fmt.Print(plain.Text(question))
	if proposal != "" {
		fmt.Printf(" [%s]", plain.Line(proposal))
	}
	fmt.Print(" ")
	line, _ := answers().ReadString('\n')
	return cmp.Or(strings.TrimSpace(line), proposal)
}

// Confirm asks for a yes or a no; proposal is the answer when nobody can be asked.
func Confirm(question string, proposal bool) bool {
	hint := "y/N"
	if proposal {
		hint = "Y/n"
	}
	answer := Ask(question, hint)
	if answer == hint {
		return proposal
	}
	return strings.HasPrefix(strings.ToLower(answer), "y")
}

// Progress returns a function that draws a bar on a terminal, once the work has
// lasted long enough to need one, and clears it at the end.
func Progress(label string) func(done, total int) {
	const width = 30
	var mutex sync.Mutex
	var next time.Time
	var drawn bool
	shown := IsTerminal(os.Stderr)
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		switch now := time.Now(); {
		case done >= total:
			if drawn {
				fmt.Fprintf(os.Stderr, "\r%*s\r", len(label)+width+20, "")
			}
			next, drawn = time.Time{}, false
		case next.IsZero():
			next = now.Add(300 * time.Millisecond)
		case shown && now.After(next):
			fmt.Fprintf(os.Stderr, "\r%s [%-*s] %d/%d", label, width, strings.Repeat("#", width*done/total), done, total)
			next, drawn = now.Add(100*time.Millisecond), true
		}
	}
}
