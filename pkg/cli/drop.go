package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
)

func newDrop(e *console.Env) *cobra.Command {
	lesson := app.Lesson{Dir: ".", Via: "vaultctl"}
	var wait bool
	command := &cobra.Command{
		Use:   "drop [FILE...]",
		Short: "Queue a lesson from standard input or from files",
		Long:  "Queue a lesson from standard input, or one from each file. It needs no daemon and no vault, only the outbox.",
		Example: `  echo "git rebase --onto moves a branch." | vaultctl drop --subject "Move a branch" --wait
  vaultctl drop --project Atlas --log decision why-postgres.md`,
		RunE: func(command *cobra.Command, files []string) error {
			cfg, err := config.Load(e.Flags)
			if err == nil && wait {
				err = cfg.Complete()
			}
			if err != nil {
				return err
			}
			return runDrop(command.Context(), e, app.New(cfg), lesson, files, wait)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&lesson.Subject, "subject", "s", "", "the lesson in one line (default: its own subject, title, first heading or file name)")
	flags.StringVarP(&lesson.Project, "project", "p", "", "the project it comes from (default: the one tied to this repository)")
	flags.StringVar(&lesson.Source, "source", "", "who learnt it")
	flags.StringVar(&lesson.Folder, "folder", "", "file it in this folder, without judging")
	flags.StringVar(&lesson.Log, "log", "", "append it to this log of the project: decision, review or revision")
	flags.StringSliceVar(&lesson.Tags, "tags", nil, "tags for the note, separated by commas")
	flags.StringVar(&lesson.Supersedes, "supersedes", "", "the note that this one replaces")
	flags.BoolVarP(&wait, "wait", "w", false, "wait for the daemon, and say what became of the drop")
	return command
}

// runDrop queues every file that it can before it waits for any.
func runDrop(ctx context.Context, e *console.Env, a *app.App, lesson app.Lesson, files []string, wait bool) (err error) {
	var receipts *app.Receipts
	if wait {
		if receipts, err = a.Receipts(); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		files = []string{"-"}
	}
	var names []string
	var problems []error
	for _, file := range files {
		name, err := dropFile(a, lesson, file)
		if err == nil {
			names = append(names, name)
		} else if file != "-" {
			err = fmt.Errorf("%s: %w", file, err)
		}
		problems = append(problems, err)
	}
	for _, name := range names {
		fate := journal.Fate{File: name, Outcome: "queued"}
		if wait {
			if fate, err = receipts.Wait(ctx, name); err != nil {
				return errors.Join(append(problems, err)...)
			}
		}
		problems = append(problems, reportFate(e, app.NewLogLine(fate)))
	}
	return errors.Join(problems...)
}

func dropFile(a *app.App, lesson app.Lesson, file string) (name string, err error) {
	input := os.Stdin
	if file != "-" {
		if input, err = os.Open(file); err != nil {
			return "", err
		}
		defer input.Close()
		lesson.Name = queue.Stem(filepath.Base(file))
	} else if console.IsTerminal(input) {
		fmt.Fprintln(os.Stderr, "Type the lesson, then Ctrl-D on a new line (Ctrl-Z and Enter on Windows).")
	}
	if lesson.Text, err = io.ReadAll(io.LimitReader(input, queue.MaxDropSize+1)); err != nil {
		return "", err
	}
	if len(lesson.Text) > queue.MaxDropSize {
		return "", app.ErrDropTooLarge
	}
	return a.Drop(lesson)
}

func reportFate(e *console.Env, line app.LogLine) error {
	return e.Report(line, func(w io.Writer) { fmt.Fprintln(w, line) })
}
