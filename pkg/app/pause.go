package app

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/durable"
)

// ErrPaused is what blocks the queue between Pause and Resume.
var ErrPaused = errors.New("paused; go on with: vaultctl resume")

// PauseFile exists while work is held. It outlasts a restart.
func (a *App) PauseFile() string { return filepath.Join(a.Config.DataDir, "paused") }

// Paused reports whether work is held.
func (a *App) Paused() bool {
	paused, _ := durable.Exists(durable.OS, a.PauseFile())
	return paused
}

// Pause holds all work and frees the model's memory.
func (a *App) Pause(ctx context.Context) error {
	if err := durable.MkdirAll(durable.OS, a.Config.DataDir, durable.PrivateDir); err != nil {
		return err
	}
	if err := durable.Replace(durable.OS, a.PauseFile(), nil, durable.PrivateFile); err != nil {
		return err
	}
	if model, err := a.Model(); err == nil {
		_ = model.Unload(ctx) // a server that is down holds no memory
	}
	return nil
}

// Resume lets work go on.
func (a *App) Resume() error {
	if !a.Paused() {
		return nil
	}
	return durable.Remove(durable.OS, a.PauseFile())
}
