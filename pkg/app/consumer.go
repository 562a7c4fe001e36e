package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
)

// lockPatience outlasts another command's glance at the lock.
const lockPatience = time.Second

// ErrRunning means that another process holds the singleton lock.
var ErrRunning = errors.New("another vaultd is running")

// consumer says which machine takes drops from an outbox. Locks do not cross a
// synced folder, but this file does.
type consumer struct {
	Machine string `json:"machine"`
	Host    string `json:"host"`
	DataDir string `json:"data_dir"`
}

// Singleton takes the locks that admit one consumer per vault and per outbox.
func (a *App) Singleton(ctx context.Context) (release func(), err error) {
	if err := errors.Join(durable.MkdirAll(durable.OS, a.Config.DataDir, durable.PrivateDir), a.Outbox.Prepare()); err != nil {
		return nil, err
	}
	releaseVault, err := a.Config.DaemonLock().Acquire(ctx, lockPatience)
	if errors.Is(err, durable.ErrLocked) {
		return nil, fmt.Errorf("%w for this vault (pid %d); stop it first, or see: vaultctl status", ErrRunning, a.Bulletin().PID)
	} else if err != nil {
		return nil, err
	}
	releaseOutbox, err := durable.Lock(a.Outbox.Abs(".vaultd.lock")).Acquire(ctx, 0)
	if err != nil {
		releaseVault()
		if errors.Is(err, durable.ErrLocked) {
			other := New(config.Config{DataDir: a.readConsumer().DataDir})
			err = fmt.Errorf("%w on the outbox %s (pid %d); give each vault its own outbox", ErrRunning, a.Config.Outbox, other.Bulletin().PID)
		}
		return nil, err
	}
	return func() { releaseOutbox(); releaseVault() }, nil
}

// CheckConsumer fails if another machine takes this outbox's drops.
func (a *App) CheckConsumer() error {
	known, self := a.readConsumer(), a.thisConsumer()
	if known == (consumer{}) || (known.Machine != "" && known.Machine == self.Machine) || (known.Host == self.Host && known.DataDir == self.DataDir) {
		return nil
	}
	return fmt.Errorf("another machine (%s) takes the drops of this outbox; stop vaultd there, then run here: vaultd --take-over", known.Host)
}

// BecomeConsumer marks the outbox as this machine's. It writes only if it must.
func (a *App) BecomeConsumer(takeOver bool) error {
	if err := a.CheckConsumer(); err != nil && !takeOver {
		return err
	}
	if file := machineFile(); a.thisConsumer().Machine == "" && file != "" {
		// Without it, the host name and the data folder still tell machines apart.
		if durable.MkdirAll(durable.OS, filepath.Dir(file), durable.PrivateDir) == nil {
			_ = durable.Create(durable.OS, file, []byte(rand.Text()), durable.PrivateFile)
		}
	}
	self := a.thisConsumer()
	if a.readConsumer() == self {
		return nil
	}
	content, err := json.Marshal(self)
	if err != nil {
		return err
	}
	return durable.Replace(durable.OS, a.consumerFile(), content, durable.PrivateFile)
}

func (a *App) consumerFile() string { return a.Outbox.Abs("consumer.json") }

func (a *App) readConsumer() consumer {
	var known consumer
	if content, err := os.ReadFile(a.consumerFile()); !errors.Is(err, fs.ErrNotExist) {
		_ = json.Unmarshal(content, &known)
	}
	return known
}

func (a *App) thisConsumer() consumer {
	host, _ := os.Hostname()
	machine, _ := os.ReadFile(machineFile())
	return consumer{Machine: string(machine), Host: host, DataDir: a.Config.DataDir}
}

// machineFile holds a random name for this machine, since host names change.
func machineFile() string {
	home, err := config.DataHome()
	if err != nil {
		return ""
	}
	return filepath.Join(home, "machine")
}
