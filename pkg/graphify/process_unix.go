//go:build unix

package graphify

import (
	"os/exec"
	"syscall"
)

// stopChildrenToo makes cancelling cmd end the workers that it has forked.
func stopChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
