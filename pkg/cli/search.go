package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/search"
	"github.com/vaultd/vaultd/pkg/vault"
)

func recallCommands(e *console.Env) []*cobra.Command {
	return []*cobra.Command{newSearch(e), newShow(e), newCandidates(e)}
}

func newSearch(e *console.Env) *cobra.Command {
	query := search.Query{Limit: search.DefaultLimit}
	var since, until moment
	command := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find lessons, project entries and drops that are not filed yet",
		Long: `Find lessons, project entries and drops that are not filed yet.

Any text is a query, and "-" reads it from standard input. A word that begins
with a dash is part of the query unless it is one of the flags below; so is
everything after "--".`,
		Example: `  vaultctl search rebase --onto
  vaultctl search --project Atlas --since 2026-01-01 DEC-0054
  go test ./... 2>&1 | vaultctl search - --budget 300`,
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			flags, words := splitQuery(command, args)
			if err := command.Flags().Parse(flags); err != nil {
				return command.FlagErrorFunc()(command, err)
			}
			if help, _ := command.Flags().GetBool("help"); help {
				return command.Help()
			}
			query.Filter.Since, query.Filter.Until = dayOf(since), dayOf(until)
			return e.Run(func(ctx context.Context, a *app.App, words []string) error {
				return runSearch(ctx, e, a, query, words)
			})(command, words)
		},
	}
	flags := command.Flags()
	flags.Var((*positive)(&query.Limit), "limit", "give at most `N` results")
	flags.Var((*positive)(&query.Budget), "budget", "give only the results that fit in `TOKENS`")
	flags.StringVar(&query.Filter.Project, "project", "", "only the project `NAME`, and the lessons that name it")
	flags.StringVar(&query.Filter.Folder, "folder", "", "only the folder `NAME` and its subfolders")
	flags.StringVar(&query.Filter.Tag, "tag", "", "only notes with `TAG`, or a tag nested under it")
	flags.Var(&since, "since", "only from the day of `WHEN` on: 2026-03-01, or 48h ago")
	flags.Var(&until, "until", "only up to the day of `WHEN`")
	return command
}

// splitQuery parts the command's own flags from the query, which is often about
// another program's.
func splitQuery(command *cobra.Command, args []string) (flags, words []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(words, args[i+1:]...)
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		switch flag := command.Flag(strings.TrimPrefix(name, "--")); {
		case args[i] == "-h":
			flags = append(flags, args[i])
		case flag == nil || !strings.HasPrefix(name, "--"):
			words = append(words, args[i])
		case hasValue || flag.NoOptDefVal != "" || i+1 == len(args):
			flags = append(flags, args[i])
		default:
			flags = append(flags, args[i], args[i+1])
			i++
		}
	}
	return flags, words
}

func runSearch(ctx context.Context, e *console.Env, a *app.App, query search.Query, words []string) error {
	if len(words) == 0 && query.Filter == (index.Filter{}) {
		return errors.New("say what to look for, as in: vaultctl search rebase onto")
	}
	if query.Text = strings.Join(words, " "); query.Text == "-" {
		piped, err := io.ReadAll(io.LimitReader(os.Stdin, queue.MaxDropSize))
		if err != nil {
			return err
		}
		query.Text = string(piped)
	}
	report, err := a.Search(ctx, query)
	if err != nil {
		return err
	}
	var linked *vault.Vault
	if console.IsTerminal(os.Stdout) {
		linked = a.Vault
	}
	return e.Report(report, func(w io.Writer) { fmt.Fprint(w, report.TextWithLinks(linked)) })
}

// dayOf gives a moment the form of a note's date.
func dayOf(m moment) time.Time {
	if m.IsZero() {
		return time.Time{}
	}
	return index.Day(m.Time)
}

// positive is a flag that takes a whole number above zero.
type positive int

func (p *positive) String() string { return strconv.Itoa(int(*p)) }
func (p *positive) Type() string   { return "int" }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number above 0")
	}
	*p = positive(n)
	return nil
}
