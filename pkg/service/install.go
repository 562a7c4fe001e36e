package service

import (
	"fmt"
	"runtime"
)

// Install registers the daemon in place of any earlier installation, without starting it.
func Install(spec Spec) (Manager, error) {
	earlier, err := New(Spec{})
	if err != nil {
		return nil, err
	}
	if err := Remove(earlier); err != nil {
		return nil, fmt.Errorf("cannot replace the installed service: %w", err)
	}
	manager, err := New(spec)
	if err != nil {
		return nil, err
	}
	if err := manager.Install(); err != nil {
		return nil, fmt.Errorf("cannot install the service: %w", err)
	}
	return manager, nil
}

// Halt stops the service if it is installed, even one that is waiting to be restarted.
func Halt(manager Manager) error {
	state, err := manager.State()
	if err != nil || state == NotInstalled {
		return err
	}
	if err := manager.Stop(); state == Running {
		return err
	}
	return nil // Some managers refuse to stop what is not running.
}

// Remove stops and uninstalls the service if it is installed.
func Remove(manager Manager) error {
	if state, err := manager.State(); err != nil || state == NotInstalled {
		return err
	}
	if err := Halt(manager); err != nil {
		return err
	}
	return manager.Uninstall()
}

// Remedy says where to look, on this system, when the service does not start.
func Remedy() string {
	switch runtime.GOOS {
	case "windows":
		return `check the password and your "Log on as a service" right, or run: vaultd service install --logon-task`
	case "darwin":
		return "allow vaultd the vault's folder under System Settings, Privacy & Security"
	default:
		return "run: journalctl --user -u vaultd"
	}
}
