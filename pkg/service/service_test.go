package service

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const awkward = `my notes 100%h $HOME ${X} {{Name}} é`

func TestSystemdReadsTheUnitAsMeant(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	home := t.TempDir()
	program, unitFile := filepath.Join(home, awkward), filepath.Join(home, "vaultd.service")
	text := unit(Spec{
		Executable: program,
		Arguments:  []string{"--config", awkward + "\nExecStartPre=/bin/false", `a"b\c`},
		Env:        map[string]string{"XDG_DATA_HOME": awkward},
	})
	if err := errors.Join(os.WriteFile(program, nil, 0o700), os.WriteFile(unitFile, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	verify := func(level string) string {
		command := exec.Command("systemd-analyze", "--user", "verify", unitFile)
		command.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "SYSTEMD_LOG_LEVEL=" + level}
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		return string(printed)
	}

	// The exit status is 0 for many faults; only silence means that the unit is sound.
	if complaints := verify("info"); complaints != "" {
		t.Errorf("systemd complains of\n%s\n%s", text, complaints)
	}
	parsed := verify("debug")
	for _, want := range []string{"Environment: XDG_DATA_HOME=" + awkward, `--config "my notes 100%h \$HOME \${X} {{Name}} é\nExec`, `"a\"b\\c"`} {
		if !strings.Contains(parsed, want) {
			t.Errorf("systemd did not read %s in\n%s", want, text)
		}
	}
}

func TestLogonTaskKeepsPathsAsText(t *testing.T) {
	task := logonTask{Spec{Account: `PC\R&D`, Executable: `C:\a <b>\vaultd.exe`, Arguments: []string{"--outbox", `D:\`}}}
	var parsed struct {
		Account   string `xml:"Triggers>LogonTrigger>UserId"`
		Arguments string `xml:"Actions>Exec>Arguments"`
	}
	decoder := xml.NewDecoder(strings.NewReader(task.definition()))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	if err := decoder.Decode(&parsed); err != nil {
		t.Fatal(err)
	}
	if parsed.Account != `PC\R&D` || parsed.Arguments != `--headless "C:\a <b>\vaultd.exe" "--outbox" "D:\\"` {
		t.Errorf("the scheduler would read %+v", parsed)
	}
}

func TestStopWaitsForTheDaemonAndReturnsItsError(t *testing.T) {
	unfinished := errors.New("unfinished")
	managed := &worker{daemon: func(ctx context.Context) error {
		<-ctx.Done()
		return unfinished
	}}
	if err := managed.Start(nil); err != nil {
		t.Fatal(err)
	}
	if err := managed.Stop(nil); !errors.Is(err, unfinished) {
		t.Errorf("Stop returned %v", err)
	}
}
