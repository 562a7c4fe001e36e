package agents

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// FuzzEdits holds that whatever text an edit accepts, it accepts and keeps its own result.
func FuzzEdits(f *testing.F) {
	for _, seed := range []string{
		"", "# Mine\r\n", "\r", "a\n" + blockBegin + "\nold\n" + blockEnd, `{"hooks":{"A":[{"hooks":[{"command":"vaultctl hook"}]}]}} // x`,
		`{"mcpServers":{"vaultd":1,},}`, "[mcp_servers.vaultd] # x\nargs = [\n'a',\n]\n[[b]]\n",
	} {
		f.Add(seed)
	}
	edits := []edit{
		instructions{},
		jsonServer{Command: "vaultctl", Args: []string{"mcp"}},
		tomlServer{Command: "vaultctl", Args: []string{"mcp"}},
		hookEdit{handler: handler{Command: "/bin/vaultctl hook"}, events: []string{"A"}},
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range edits {
			once, err := e.install(text)
			if err != nil {
				continue
			}
			if twice, err := e.install(once); err != nil || twice != once {
				t.Errorf("%T made %q and then %q, %v", e, once, twice, err)
			}
			if _, err := e.uninstall(once, text); err != nil {
				t.Errorf("%T cannot take back %q: %v", e, once, err)
			}
		}
	})
}

func TestTheShellReadsHookWordsAsWritten(t *testing.T) {
	if got, want := shellLine([]string{"C:/it's here/vaultctl.exe", "hook"}, true), "& 'C:/it''s here/vaultctl.exe' hook"; got != want {
		t.Errorf("for PowerShell got %s, want %s", got, want)
	}
	if runtime.GOOS == "windows" {
		return
	}
	words := []string{"it's", "$HOME `date`", `a\b "c"`, "~", "*", ""}
	printed, err := exec.Command("sh", "-c", shellLine(append([]string{"printf", "%s|"}, words...), false)).Output()
	if err != nil || string(printed) != strings.Join(words, "|")+"|" {
		t.Errorf("the shell read %q, %v", printed, err)
	}
}
