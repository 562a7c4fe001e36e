package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
)

func (w *world) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(w.bin, program), args...)
	command.Dir = w.dir
	command.Env = append(os.Environ(), "VAULTD_CONFIG="+w.cfg.Path)
	for _, variable := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		command.Env = append(command.Env, variable+"="+w.dir)
	}
	return command
}

// output runs a program to its end, which must be a success.
func (w *world) output(ctx context.Context, input, program string, args ...string) ([]byte, error) {
	command := w.command(ctx, program, args...)
	var complaint bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &complaint
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%w: %.400s%.400s", err, complaint.Bytes(), output)
	}
	return output, err
}

// ctl is a run of vaultctl that must print want, so that no wrong answer is timed.
func (w *world) ctl(ctx context.Context, input, want string, args ...string) func() error {
	return func() error {
		output, err := w.output(ctx, input, "vaultctl", args...)
		if err == nil && !bytes.Contains(output, []byte(want)) {
			err = fmt.Errorf("no %q in: %.400s", want, output)
		}
		return err
	}
}

// file drops a new lesson, and fails unless it is filed.
func (w *world) file(ctx context.Context, header drop.Header) (id string, err error) {
	output, err := w.output(ctx, w.newDrop(header), "vaultctl", "drop", "--wait", "--json")
	if err != nil {
		return "", err
	}
	var line app.LogLine
	if err = json.Unmarshal(output, &line); err == nil && line.Outcome != journal.Filed {
		err = fmt.Errorf("the drop was %s", line)
	}
	return line.ID, err
}

// daemon is a running vaultd.
type daemon struct{ *exec.Cmd }

// start returns once the daemon holds its lock.
func (w *world) start(ctx context.Context) (daemon, error) {
	d := daemon{w.command(ctx, "vaultd")}
	if err := d.Start(); err != nil {
		return d, err
	}
	for deadline := time.Now().Add(time.Minute); !w.cfg.DaemonLock().Held(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) || ctx.Err() != nil {
			d.stop()
			return d, fmt.Errorf("vaultd did not start; see %s with -keep", w.cfg.LogFile())
		}
	}
	return d, nil
}

func (d daemon) stop() {
	if d.Process.Signal(os.Interrupt) != nil {
		_ = d.Process.Kill() // Windows has no interrupt
	}
	_ = d.Wait()
}

// memory returns a field of Linux's account of the process, such as VmRSS.
func (d daemon) memory(field string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return "Linux only"
	}
	return strconv.Itoa(kilobytes>>10) + " MB"
}
