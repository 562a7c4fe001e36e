package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

const draftModes = `Notes can be drafted in two ways:
  draft = "keep"     the drop's own words, whole, with tags and a description (fast)
  draft = "rewrite"  the model writes Contexte, Problème, Cause racine, Correctif and
                     Réutilisation; used only if it invents and loses nothing, with the
                     original folded beneath (several times slower)`

type initOptions struct {
	vault, model, embedModel string
	topics                   []string
	base                     bool
}

func newInit(e *console.Env) *cobra.Command {
	var options initOptions
	command := &cobra.Command{
		Use:   "init",
		Short: "Find the vault and the model, and write the config",
		Long:  "Find the vault and the model, and write the config. It asks only at a terminal.\nRun it again to change one of them; your other settings stay.",
		Example: `  vaultctl init
  vaultctl init --vault ~/Notes --model builtin --topics git,python,docker`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			setup, err := app.BeginSetup(e.Flags)
			if err != nil {
				return err
			}
			if command.Flags().Changed("embed-model") {
				setup.EmbedModel = options.embedModel
			}
			if err := options.choose(command.Context(), setup); err != nil {
				return err
			}
			a, err := setup.Save(command.Context())
			if err != nil {
				return err
			}
			return reportSetup(command.Context(), e, a)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.vault, "vault", "", "the vault's `DIR` (default: $OBSIDIAN_VAULT, else the one that Obsidian knows)")
	flags.StringVar(&options.model, "model", "", "an installed Ollama model's `TAG`, or builtin for none")
	flags.StringVar(&options.embedModel, "embed-model", "", "an installed Ollama embedding model's `TAG`")
	flags.StringSliceVar(&options.topics, "topics", nil, "create these folders for lessons, separated by commas")
	flags.BoolVar(&options.base, "base", false, "copy an Obsidian Base of recent filings into the vault")
	return command
}

func (o initOptions) choose(ctx context.Context, setup *app.Setup) (err error) {
	dir := cmp.Or(o.vault, os.Getenv("OBSIDIAN_VAULT"), setup.Vault)
	if dir == "" {
		if dir, err = pick("vault", vault.Known(), "name it with --vault DIR"); err != nil {
			return err
		}
	}
	fresh, err := setup.UseVault(dir)
	if err != nil {
		return err
	}
	if setup.Model = cmp.Or(o.model, setup.Model); setup.Model == "" {
		if setup.Model, err = pickModel(ctx, setup.OllamaHost); err != nil {
			return err
		}
	}
	setup.Topics, setup.Base = o.topics, o.base
	if fresh && console.Interactive() {
		confirmLayout(setup)
	}
	return nil
}

func pickModel(ctx context.Context, host string) (string, error) {
	installed, err := llm.Installed(ctx, host)
	var tags []string
	for _, model := range installed {
		if !model.Embedding {
			tags = append(tags, model.Tag)
		}
	}
	remedy := "name one with --model TAG, or file without one: --model builtin"
	switch {
	case console.Interactive():
		if err != nil {
			fmt.Println(plain.Line(err.Error()))
		}
		return chooseFrom("model", append(tags, config.Builtin)), nil
	case err != nil:
		return "", fmt.Errorf("no model was found: %w. Or file without one: --model builtin", err)
	}
	return pick("model", tags, remedy)
}

// pick takes the only candidate, or asks, or says how to name one.
func pick(what string, candidates []string, remedy string) (string, error) {
	switch {
	case console.Interactive():
		if chosen := chooseFrom(what, candidates); chosen != "" {
			return chosen, nil
		}
	case len(candidates) == 1:
		return candidates[0], nil
	case len(candidates) > 1:
		return "", fmt.Errorf("there is more than one %s (%s); %s", what, strings.Join(candidates, ", "), remedy)
	}
	return "", errors.New("no " + what + " was found; " + remedy)
}

func chooseFrom(what string, candidates []string) string {
	proposal := ""
	for i, candidate := range candidates {
		fmt.Printf("  %d  %s\n", i+1, plain.Line(candidate))
		proposal = "1"
	}
	answer := console.Ask("Which "+what+"?", proposal)
	if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(candidates) {
		return candidates[n-1]
	}
	return strings.Trim(answer, `"`)
}

func confirmLayout(setup *app.Setup) {
	layout := &setup.Layout
	if len(layout.Folders) > 0 {
		fmt.Println("These folders would take lessons, and agents could read them:\n ", plain.Line(strings.Join(layout.Folders, ", ")))
		unwanted := splitList(console.Ask("Leave any out? (names separated by commas, or all)", ""))
		layout.Folders = slices.DeleteFunc(layout.Folders, func(folder string) bool {
			return slices.ContainsFunc(unwanted, func(name string) bool { return name == "all" || vault.Fold(name) == vault.Fold(folder) })
		})
	}
	if layout.Lessons == "" && len(layout.Folders) == 0 && len(setup.Topics) == 0 {
		fmt.Println("Lessons will go to Lessons/<topic>. You can add a topic whenever one is missing.")
		setup.Topics = splitList(console.Ask("First topics?", "git, shell, testing, databases"))
	}
	if layout.Language == config.French && setup.UsesModel() {
		fmt.Println(draftModes)
		if console.Confirm("Rewrite?", false) {
			setup.Draft = config.DraftRewrite
		}
	}
	setup.Base = setup.Base || console.Confirm("Add "+app.BaseFile+", an Obsidian Base of recent filings?", true)
}

func splitList(typed string) []string {
	var items []string
	for item := range strings.SplitSeq(typed, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
