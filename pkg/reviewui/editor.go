package reviewui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"
)

// openEditor hands the terminal to the user's editor until it closes.
func openEditor(file string) tea.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), fallback)
	// The variable is a program's path, or else a command line such as "code --wait".
	words := []string{editor}
	if _, err := exec.LookPath(editor); err != nil {
		if fields, _ := shell.Fields(editor, nil); len(fields) > 0 {
			words = fields
		}
	}
	return tea.ExecProcess(exec.Command(words[0], append(words[1:], file)...), func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor failed: %w; name another in VISUAL or EDITOR", err)
		}
		return edited{err}
	})
}
