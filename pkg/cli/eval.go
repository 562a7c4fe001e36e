package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/pkg/plain"
)

const chartWidth = 30

func evalCommands(e *console.Env) []*cobra.Command {
	var options app.EvalOptions
	command := &cobra.Command{
		Use:   "eval",
		Short: "Measure how well this vault is filed",
		Long: `Hides a fifth of your lessons at a time, files them as if they were drops, and
compares the result with where you put them. Nothing is written to the vault.
A model's answers are remembered, so an interrupted run resumes.`,
		Example: "  vaultctl eval\n  vaultctl eval --model TAG --sample 100",
		Args:    cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			if options.Sample < 1 {
				return errors.New("--sample is a number of notes, at least 1")
			}
			options.Embedding, options.Judging = console.Progress("Embedding"), console.Progress("Judging")
			evaluation, err := a.Eval(ctx, options)
			if err != nil {
				return err
			}
			return e.Report(evaluation, func(w io.Writer) { printEvaluation(w, evaluation) })
		}),
	}
	command.Flags().StringVar(&options.Model, "model", "", "measure this Ollama `TAG`, or builtin, instead of the configured model")
	command.Flags().IntVar(&options.Sample, "sample", 200, "test about this many notes when a model has to read them")
	return []*cobra.Command{command}
}

func printEvaluation(w io.Writer, e app.Evaluation) {
	models := e.Model
	if e.EmbedModel != "" {
		models += " and " + e.EmbedModel
	}
	fmt.Fprintf(w, "Tested %d of %d notes in %d folders, with %s.\n\n", e.Tested, e.Notes, e.Folders, models)

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "max_wrong\t# filed  x wrong  . parked\tFiled\tOf those, wrong")
	inForce := slices.IndexFunc(e.Dials, func(s evaluate.Setting) bool { return s.MaxWrong == e.MaxWrong })
	for i, s := range e.Dials {
		dial := fmt.Sprint(s.MaxWrong)
		if i == inForce {
			dial += " (set)"
		}
		fmt.Fprintf(table, "%s\t%s\t%.0f%%\t%s\n", dial, chart(s.Tally), 100*s.Filed.Share, s.Wrong)
	}
	_ = table.Flush()

	set := e.Dials[inForce]
	fmt.Fprintf(w, "\nThe first choice was right for %s.\n", set.FirstChoice)
	if b := e.Builtin; b != nil {
		fmt.Fprintf(w, "Over builtin, that adds %+.1f points filed and %+.1f points wrong: builtin alone\nfiles %s of the same notes, with %s wrong.\n",
			100*(set.Filed.Share-b.Filed.Share), 100*(set.Wrong.Share-b.Wrong.Share), b.Filed, b.Wrong)
	}
	if len(e.Confused) == 0 {
		return
	}
	fmt.Fprintln(table, "\nMost confused\tTaken for\tNotes\tMisfiled")
	for _, c := range e.Confused {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\n", plain.Line(c.Folder), plain.Line(c.TakenFor), c.Notes, c.Misfiled)
	}
	_ = table.Flush()
}

// chart draws all the tested notes as one bar. Any mistake at all shows.
func chart(t evaluate.Tally) string {
	filed := int(math.Ceil(t.Filed.Share * chartWidth))
	wrong := int(math.Ceil(t.Wrong.Share * float64(filed)))
	return strings.Repeat("#", filed-wrong) + strings.Repeat("x", wrong) + strings.Repeat(".", chartWidth-filed)
}
