package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/plain"
)

const maxLineLength = 300

// briefing returns at most three lines, and only those that apply.
func briefing(ctx context.Context, a *app.App, dir string) (string, error) {
	_, flushErr := a.Flush(ctx)
	status, err := a.Status()
	if err != nil {
		return "", err
	}
	lines := slices.DeleteFunc(
		[]string{reviewLine(status), daemonLine(status, flushErr), graphLine(ctx, a, dir)},
		func(line string) bool { return line == "" },
	)
	for i, line := range lines {
		lines[i] = "vaultd: " + plain.Clip(plain.Line(line), maxLineLength)
	}
	return strings.Join(lines, "\n"), nil
}

func reviewLine(status app.Status) string {
	if status.NeedsReview == 0 {
		return ""
	}
	return plain.Count(status.NeedsReview, "drop") + " waiting for review; see: vaultctl review list"
}

func daemonLine(status app.Status, flushErr error) string {
	switch {
	case status.Blocked != nil:
		return "filing is blocked: " + *status.Blocked
	case flushErr != nil:
		return "the daemon is not running, and pre-routed notes could not be filed: " + flushErr.Error()
	case !status.Running:
		return fmt.Sprintf("the daemon is not running, so drops wait (%d now); the user can run: vaultd service start", status.Pending)
	}
	return ""
}

func graphLine(ctx context.Context, a *app.App, dir string) string {
	repository, tied := a.RepositoryAt(ctx, dir)
	switch {
	case !tied:
		return ""
	case repository.Problem != "":
		return fmt.Sprintf("this repository is project %s, but %s", repository.Project, repository.Problem)
	}
	return fmt.Sprintf("this repository is project %s; ask its code graph with: graphify query \"...\"", repository.Project)
}
