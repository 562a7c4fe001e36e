package agents

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// linkFolder makes a junction, which unlike a symbolic link needs no privilege. The
// paths travel in variables so that cmd reads none of their characters as syntax.
func linkFolder(target, link string) error {
	command := exec.Command("cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /v:off /c mklink /J "%VAULTD_LINK%" "%VAULTD_TARGET%"`}
	command.Env = append(os.Environ(), "VAULTD_LINK="+link, "VAULTD_TARGET="+target)
	if printed, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("mklink: %w: %s", err, printed)
	}
	if _, err := os.Readlink(link); err != nil {
		return fmt.Errorf("mklink made no junction; the home folder must be on NTFS: %w", err)
	}
	return nil
}
