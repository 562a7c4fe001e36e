package service

import (
	"fmt"
	"os/exec"
	"strings"
)

// output runs one of the system's tools. A failure carries what the tool printed.
func output(program string, arguments ...string) (string, error) {
	printed, err := exec.Command(program, arguments...).CombinedOutput()
	text := strings.TrimSpace(string(printed))
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, text)
	}
	return text, nil
}
