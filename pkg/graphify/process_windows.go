package graphify

import (
	"os/exec"
	"strconv"
)

// stopChildrenToo makes cancelling cmd end the workers that it has started.
func stopChildrenToo(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
