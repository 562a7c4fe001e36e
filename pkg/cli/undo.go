package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
)

func historyCommands(e *console.Env) []*cobra.Command {
	return []*cobra.Command{newUndo(e), newVerify(e)}
}

func newUndo(e *console.Env) *cobra.Command {
	var since moment
	var yes bool
	command := &cobra.Command{
		Use:   "undo ID | --since WHEN",
		Short: "Take a drop, a link or a repair back out of the vault",
		Long: `Take back a drop's note or log entry, with its links, wherever it has moved, and
return the drop to review. Whatever people added stays. If they changed the drop's
own words, undo refuses. It shows the diff, and changes nothing without --yes.`,
		Example: "  vaultctl undo 01KJ3V9Q7M8Z2X4C6B0N5T1RWD --yes\n  vaultctl undo --since 3h",
		Args: func(command *cobra.Command, args []string) error {
			if bySince := command.Flags().Changed("since"); (bySince && len(args) > 0) || (!bySince && len(args) != 1) {
				return errors.New("name one id, or a time with --since; the ids are in: vaultctl log")
			}
			return nil
		},
		RunE: e.Run(func(ctx context.Context, a *app.App, args []string) error {
			if len(args) == 0 {
				return undoSince(ctx, e, a, since.Time, yes)
			}
			undone, err := a.Undo(ctx, args[0], yes)
			if err != nil {
				return err
			}
			return e.Report(undone, func(w io.Writer) {
				if printUndone(w, undone); !yes {
					fmt.Fprintln(w, "Nothing is written yet. Add --yes to undo it.")
				}
			})
		}),
	}
	command.Flags().Var(&since, "since", "take back everything since a date, a time or a duration, newest first")
	command.Flags().BoolVar(&yes, "yes", false, "make the change")
	return command
}

func undoSince(ctx context.Context, e *console.Env, a *app.App, since time.Time, yes bool) error {
	report, failure := a.UndoSince(ctx, since, yes)
	if failure != nil && len(report.Undone) == 0 {
		return failure
	}
	if failure == nil && len(report.Refused) > 0 {
		failure = console.ErrReported
	}
	return cmp.Or(e.Report(report, func(w io.Writer) {
		for _, undone := range report.Undone {
			printUndone(w, undone)
		}
		for _, refusal := range report.Refused {
			fmt.Fprintln(w, plain.Line(refusal))
		}
		switch changes := plain.Count(len(report.Undone), "change"); {
		case len(report.Undone)+len(report.Refused) == 0:
			fmt.Fprintf(w, "Nothing to undo since %s.\n", since.Format(time.DateTime))
		case yes || len(report.Undone) == 0:
			fmt.Fprintf(w, "Undid %s; %d refused.\n", changes, len(report.Refused))
		default:
			fmt.Fprintf(w, "Nothing is written yet. Add --yes to undo %s.\n", changes)
		}
	}), failure)
}

func printUndone(w io.Writer, undone app.Undone) {
	fmt.Fprint(w, undone.Diff)
	for _, remark := range undone.Remarks {
		fmt.Fprintf(w, "Note: %s.\n", plain.Line(remark))
	}
	switch {
	case !undone.Applied:
		fmt.Fprintf(w, "Would undo %s %s.\n", undone.Kind, undone.ID)
	case undone.Review != "":
		fmt.Fprintf(w, "Undid drop %s. It waits in %s; see: vaultctl review\n", undone.ID, plain.Line(undone.Review))
	default:
		fmt.Fprintf(w, "Undid %s %s.\n", undone.Kind, undone.ID)
	}
}
