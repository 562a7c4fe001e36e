package service

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// taskFormat lifts the scheduler's defaults, which would end the daemon after three
// days or when a laptop is unplugged. A headless conhost keeps its window off the desktop.
const taskFormat = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>%[1]s</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>%[2]s</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal><UserId>%[2]s</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions>
    <Exec><Command>conhost.exe</Command><Arguments>--headless %[3]s</Arguments></Exec>
  </Actions>
</Task>
`

// logonTask is a Windows scheduled task that runs while its user is signed in.
type logonTask struct{ spec Spec }

func (t logonTask) Install() error {
	definition, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(t.definition())
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "task.xml")
	if err := os.WriteFile(file, []byte(definition), 0o600); err != nil {
		return err
	}
	return schtasks("/Create", "/F", "/XML", file)
}

func (logonTask) Uninstall() error { return schtasks("/Delete", "/F") }
func (logonTask) Start() error     { return schtasks("/Run") }
func (logonTask) Stop() error      { return schtasks("/End") }
func (logonTask) installed() bool  { return schtasks("/Query") == nil }

// State asks PowerShell, because schtasks answers in the user's language.
func (t logonTask) State() (State, error) {
	if !t.installed() {
		return NotInstalled, nil
	}
	state, err := output("powershell", "-NoProfile", "-Command", "(Get-ScheduledTask -TaskName "+name+").State")
	switch {
	case err != nil:
		return "", err
	case state == "Running":
		return Running, nil
	default:
		return Stopped, nil
	}
}

func (t logonTask) definition() string {
	// Windows paths hold no quotes; only a final backslash would escape the closing one.
	var words []string
	for _, word := range append([]string{t.spec.Executable}, t.spec.Arguments...) {
		if strings.HasSuffix(word, `\`) {
			word += `\`
		}
		words = append(words, `"`+word+`"`)
	}
	return fmt.Sprintf(taskFormat, description, xmlText(t.spec.Account), xmlText(strings.Join(words, " ")))
}

func schtasks(verb string, arguments ...string) error {
	_, err := output("schtasks", append([]string{verb, "/TN", name}, arguments...)...)
	return err
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	return escaped.String()
}
