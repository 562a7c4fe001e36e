package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
)

// sourcesShown is how many notes are listed under a dead link, except in JSON.
const sourcesShown = 5

func linkCommands(e *console.Env) []*cobra.Command {
	return []*cobra.Command{newLinks(e), newGraph(e)}
}

func newLinks(e *console.Env) *cobra.Command {
	var mapFile string
	var all, yes bool
	command := &cobra.Command{
		Use:   "links",
		Short: "List dead links, or repair them from a map",
		Long:  "List the links that open nothing, with what each may have meant. A repair changes their targets and no other byte.",
		Example: `  vaultctl links
  echo '{"[[Old]]": "[[New]]"}' > map.json
  vaultctl links --apply map.json
  vaultctl links --apply map.json --yes`,
		Args: cobra.NoArgs,
		RunE: e.Run(func(ctx context.Context, a *app.App, _ []string) error {
			if mapFile != "" {
				return repairLinks(ctx, e, a, mapFile, all, yes)
			}
			if yes {
				return errors.New("--yes confirms a repair; name its map with --apply MAP.json")
			}
			dead, err := a.DeadLinks(ctx, all)
			if err != nil {
				return err
			}
			return e.Report(dead, func(w io.Writer) { printDeadLinks(w, dead) })
		}),
	}
	flags := command.Flags()
	flags.StringVar(&mapFile, "apply", "", "show the diff that the map in `FILE` would make")
	flags.BoolVar(&yes, "yes", false, "write that diff")
	flags.BoolVar(&all, "all", false, "take in private notes too, not only lessons and projects")
	return command
}

func printDeadLinks(w io.Writer, dead app.DeadLinks) {
	for _, target := range slices.Sorted(maps.Keys(dead.Phantoms)) {
		phantom := dead.Phantoms[target]
		fmt.Fprintf(w, "[[%s]]\n", plain.Line(target))
		for _, source := range phantom.Sources[:min(len(phantom.Sources), sourcesShown)] {
			fmt.Fprintf(w, "  in    %s\n", source)
		}
		if more := len(phantom.Sources) - sourcesShown; more > 0 {
			fmt.Fprintf(w, "  in    %s\n", plain.Count(more, "more note"))
		}
		for _, s := range phantom.Suggestions {
			fmt.Fprintf(w, "  maybe [[%s]] (%s, %.2f)\n", s.Target, s.Why, s.Score)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "%s in %s.\n", plain.Count(len(dead.Phantoms), "dead target"), plain.Count(dead.Notes, "note"))
	if dead.Skipped > 0 {
		fmt.Fprintf(w, "Left out: %s. Add --all to look there too.\n", plain.Count(dead.Skipped, "private note"))
	}
}

func repairLinks(ctx context.Context, e *console.Env, a *app.App, mapFile string, all, yes bool) error {
	mapping, err := readMap(mapFile)
	if err != nil {
		return err
	}
	repair, err := a.RepairLinks(ctx, mapping, all, yes)
	if err != nil {
		return err
	}
	return e.Report(repair, func(w io.Writer) {
		fmt.Fprint(w, repair.Diff)
		for _, note := range repair.Unchanged {
			fmt.Fprintf(w, "%s is left as it is: save it as UTF-8 first.\n", note)
		}
		switch scope := plain.Count(repair.Links, "link") + " in " + plain.Count(len(repair.Notes), "note"); {
		case repair.Applied:
			fmt.Fprintf(w, "Repaired %s. To take that back: vaultctl undo %s\n", scope, repair.ID)
		case repair.Links > 0:
			fmt.Fprintf(w, "Nothing is written yet. Add --yes to repair %s.\n", scope)
		default:
			fmt.Fprintln(w, "Nothing to repair; see the dead links with: vaultctl links")
		}
	})
}

func readMap(name string) (mapping map[string]string, err error) {
	content, err := os.ReadFile(name)
	if err == nil {
		content, err = plain.Decode(content)
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, &mapping); err != nil {
		return nil, fmt.Errorf(`%s is not a map such as {"[[Old]]": "[[New]]"}: %w`, name, err)
	}
	return mapping, nil
}
