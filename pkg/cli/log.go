package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
)

func newLog(e *console.Env) *cobra.Command {
	var since moment
	command := &cobra.Command{
		Use:     "log",
		Short:   "Print each drop's latest fate as a line of JSON, oldest first",
		Example: "  vaultctl log --since 2026-03-01\n  vaultctl log --since 2h",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(_ context.Context, a *app.App, _ []string) error {
			out := bufio.NewWriter(os.Stdout)
			err := a.Log(since.Time, func(line app.LogLine) error { return console.WriteJSON(out, line) })
			return errors.Join(err, out.Flush())
		}),
	}
	command.Flags().Var(&since, "since", "leave out what is older than a date, a time or a duration")
	return command
}

// moment is a flag that takes a local date, a time, or a duration back from now.
type moment struct{ time.Time }

func (m *moment) Type() string { return "WHEN" }

func (m *moment) String() string {
	if m.IsZero() {
		return ""
	}
	return m.Format(time.RFC3339)
}

func (m *moment) Set(typed string) error {
	if ago, err := time.ParseDuration(typed); err == nil && ago >= 0 {
		m.Time = time.Now().Add(-ago).Truncate(time.Second)
		return nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if parsed, err := time.ParseInLocation(layout, typed, time.Local); err == nil {
			m.Time = parsed.Truncate(time.Second)
			return nil
		}
	}
	return fmt.Errorf(`write it as 2026-03-01, "2026-03-01 14:30" or 3h, not %q`, typed)
}
