package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	lessonsFolder = "Resources"
	// settings keeps idle work from taking the model during the reference's turn.
	settings = "vault = %q\noutbox = %q\ndata_dir = %q\nmodel = %q\nollama_host = %q\nidle_after = \"24h\"\n[layout]\nlessons = %q\n"
)

// daemon is the real vaultd, freshly installed on a scratch vault.
type daemon struct {
	bin, dir string
	process  *exec.Cmd
}

func startDaemon(ctx context.Context, o options, split evaluate.Split) (*daemon, error) {
	dir, err := os.MkdirTemp("", "vaultd-bench-")
	if err != nil {
		return nil, err
	}
	d := &daemon{bin: o.bin, dir: dir}
	d.process = d.command(ctx, "vaultd")
	if err := errors.Join(d.install(o, split), d.process.Start()); err != nil {
		d.stop()
		return nil, err
	}
	if err := d.warmUp(ctx); err != nil {
		d.stop()
		return nil, err
	}
	return d, nil
}

func (d *daemon) install(o options, split evaluate.Split) error {
	files := map[string]string{
		"config.toml": fmt.Sprintf(settings, d.path("vault"), d.path("outbox"), d.path("data"), o.model, o.host, lessonsFolder),
	}
	for i, note := range split.Train {
		name := path.Join("vault", lessonsFolder, note.Folder, fmt.Sprintf("%s-%d.md", vault.Slug(note.Subject), i))
		files[name] = "# " + note.Subject + "\n\n" + note.Body + "\n"
	}
	for name, content := range files {
		err := os.MkdirAll(filepath.Dir(d.path(name)), durable.PrivateDir)
		if err := errors.Join(err, os.WriteFile(d.path(name), []byte(content), durable.PrivateFile)); err != nil {
			return err
		}
	}
	return nil
}

// warmUp waits for the daemon, and keeps its indexing, its training and the
// loading of the model out of the first drop's time.
func (d *daemon) warmUp(ctx context.Context) error {
	const patience, interval = 30 * time.Second, 100 * time.Millisecond
	var status app.Status
	for deadline := time.Now().Add(patience); !status.Running; time.Sleep(interval) {
		if time.Now().After(deadline) {
			return errors.New("vaultd did not start")
		}
		if err := d.control(ctx, "", &status, "status"); err != nil {
			return err
		}
	}
	_, err := d.file(ctx, classify.Example{Subject: "Warming up", Body: "Sourdough rises slowly in a cold kitchen."})
	return err
}

// file times a drop as its producer would, from the command to the answer.
func (d *daemon) file(ctx context.Context, drop classify.Example) (filing, error) {
	var line app.LogLine
	started := time.Now()
	if err := d.control(ctx, drop.Body, &line, "drop", "--wait", "--subject", drop.Subject); err != nil {
		return filing{}, err
	}
	f := filing{Cost: line.Cost}
	f.Seconds = time.Since(started).Seconds()
	if line.Outcome != journal.Filed {
		return f, nil
	}
	note, err := os.ReadFile(d.path("vault/" + line.Path))
	f.folder, f.note = strings.TrimPrefix(path.Dir(line.Path), lessonsFolder+"/"), string(note)
	return f, err
}

func (d *daemon) control(ctx context.Context, input string, report any, args ...string) error {
	command := d.command(ctx, "vaultctl", append(args, "--json")...)
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("vaultctl %s: %w", args[0], err)
	}
	return json.Unmarshal(output, report)
}

func (d *daemon) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, filepath.Join(d.bin, program), append(args, "--config", d.path("config.toml"))...)
}

func (d *daemon) path(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

// stop need not be gentle, since nothing of the scratch vault is kept.
func (d *daemon) stop() {
	if d.process.Process != nil {
		_ = d.process.Process.Kill()
		_ = d.process.Wait()
	}
	_ = os.RemoveAll(d.dir)
}
