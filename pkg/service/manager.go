package service

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	kardianos "github.com/kardianos/service"
)

const description = "Files dropped lessons in an Obsidian vault"

// State is what the service manager says of the daemon.
type State string

// The states of the service.
const (
	NotInstalled State = "not installed"
	Stopped      State = "stopped"
	Running      State = "running"
)

// A Spec says what the service runs. Its paths are absolute, since a service
// inherits neither the working directory nor the environment of its installer.
type Spec struct {
	Executable string
	Arguments  []string
	Env        map[string]string

	// Account and Password name the user that a Windows service runs as.
	Account, Password string
	// LogonTask asks on Windows for a task started at logon, which needs no password.
	LogonTask bool
}

// A Manager registers and controls the daemon for the current user.
type Manager interface {
	Install() error
	Uninstall() error
	Start() error
	Stop() error
	State() (State, error)
}

// New returns this system's manager. On Windows that is the task scheduler when the
// spec asks for a logon task or one is installed.
func New(spec Spec) (Manager, error) {
	config := &kardianos.Config{
		Name:        name,
		Description: description,
		Executable:  spec.Executable,
		Arguments:   spec.Arguments,
		EnvVars:     spec.Env,
	}
	switch runtime.GOOS {
	case "linux":
		return newSystemd(spec, config)
	case "darwin":
		config.Option = kardianos.KeyValue{"UserService": true, "RunAtLoad": true, "LaunchdConfig": launchAgent}
	case "windows":
		if task := (logonTask{spec}); spec.LogonTask || task.installed() {
			return task, nil
		}
		config.UserName = spec.Account
		config.Option = kardianos.KeyValue{
			"Password": spec.Password, "DelayedAutoStart": true,
			"OnFailure": "restart", "OnFailureDelayDuration": "5s",
		}
	default:
		return nil, fmt.Errorf("no service support on %s; start vaultd from your init system", runtime.GOOS)
	}
	managed, err := kardianos.New(nil, config)
	return native{managed}, err
}

// system finds one of the library's back ends by name.
func system(name string) kardianos.System {
	systems := kardianos.AvailableSystems()
	return systems[slices.IndexFunc(systems, func(s kardianos.System) bool { return s.String() == name })]
}

// native is a service of the operating system's own manager.
type native struct{ kardianos.Service }

func (n native) State() (State, error) {
	status, err := n.Status()
	switch {
	case errors.Is(err, kardianos.ErrNotInstalled):
		return NotInstalled, nil
	case err != nil:
		return "", err
	case status == kardianos.StatusRunning:
		return Running, nil
	default:
		return Stopped, nil
	}
}
