package graphify_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/graphify"
)

// behaviour makes the test binary stand in for a graphify that goes wrong. The
// real one is driven by the end-to-end scripts.
const behaviour = "FAKE_GRAPHIFY"

func TestMain(m *testing.M) {
	switch mode, address, _ := strings.Cut(os.Getenv(behaviour), " "); mode {
	case "":
		m.Run()
	case "fail":
		fmt.Println("called with", os.Args[1:], "key="+os.Getenv("SOME_API_KEY"), "\x1b[2J")
		os.Exit(1)
	case "fork":
		worker := exec.Command(os.Args[0])
		worker.Env = append(os.Environ(), behaviour+"=work "+address)
		_ = worker.Run()
	case "work":
		if conn, err := net.Dial("tcp", address); err == nil {
			_, _ = conn.Read(make([]byte, 1))
		}
	}
}

func fake(t *testing.T, mode string, timeout time.Duration) graphify.Runner {
	t.Setenv(behaviour, mode)
	program, err := os.Executable()
	must(t, err)
	return graphify.Runner{Program: program, Timeout: timeout}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestAFailureIsQuotedAndNoKeyIsPassedOn(t *testing.T) {
	t.Setenv("SOME_API_KEY", "placeholder")
	err := fake(t, "fail", time.Minute).Update(t.Context(), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "called with [update .] key= ") || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}

func TestAHungRunTimesOut(t *testing.T) {
	err := fake(t, "work "+listen(t).Addr().String(), 50*time.Millisecond).Update(t.Context(), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "raise graphify.timeout") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsTheWorkersToo(t *testing.T) {
	listener := listen(t)
	runner, root := fake(t, "fork "+listener.Addr().String(), time.Minute), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- runner.Update(ctx, root) }()
	worker, err := listener.Accept()
	must(t, err)
	defer worker.Close()
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(t, worker.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := worker.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the worker outlived graphify")
	}
}

func TestMissingThings(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	root := t.TempDir()
	if err := (graphify.Runner{Program: filepath.Join(root, "moved")}).Update(t.Context(), root); !errors.Is(err, graphify.ErrMissing) {
		t.Errorf("got %v", err)
	}
	if got := graphify.Inspect(t.Context(), root); got != graphify.Absent {
		t.Errorf("an empty folder is %s", got)
	}
	if got := graphify.Inspect(t.Context(), filepath.Join(root, "moved")); got != graphify.Gone {
		t.Errorf("a missing folder is %s", got)
	}
}
