package drain

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/graph"
	"github.com/vaultd/vaultd/pkg/graphify"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// drainGraphs works off the graphify queue. An entry is done once the vault's
// graph is current, and so is that of each repository tied to its project.
func (d *Drainer) drainGraphs(ctx context.Context, report *Report) error {
	entries, err := d.Outbox.Pending(queue.Graphify)
	if err != nil || len(entries) == 0 {
		return err
	}
	if err := d.publish(ctx, report); err != nil {
		return err
	}
	// A repository may have been tied since the daemon started.
	latest, err := config.Load(config.Flags{Config: d.Config.Path})
	if err != nil {
		return err
	}
	d.Config.Repositories, d.Config.Graphify = latest.Repositories, latest.Graphify
	byProject, err := d.groupByProject(ctx, entries)
	if err != nil {
		return err
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		s, done := d.updateRepositories(ctx, project, report)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !done {
			report.hold(queue.Graphify, len(byProject[project]), s)
		} else if err := d.complete(ctx, queue.Graphify, byProject[project]); err != nil {
			return err
		}
	}
	return nil
}

// publish brings graph.json up to date with the index.
func (d *Drainer) publish(ctx context.Context, report *Report) error {
	generation := d.Index.Generation()
	if generation == d.published {
		return nil
	}
	g, err := graph.Load(ctx, d.Config, d.Index, d.Vault)
	if err != nil {
		return err
	}
	written, err := g.Publish(ctx, d.Config)
	if err == nil {
		d.published, report.GraphWritten = generation, report.GraphWritten || written
	}
	return err
}

// groupByProject sorts entries by the folded name of their project, or under ""
// if it has no repository.
func (d *Drainer) groupByProject(ctx context.Context, entries []string) (map[string][]string, error) {
	tied := map[string]bool{}
	for _, project := range d.Config.Repositories {
		tied[vault.Fold(project)] = true
	}
	groups := map[string][]string{}
	for _, entry := range entries {
		place := d.Vault.Classify(entry)
		if place.Kind == vault.Lesson && len(tied) > 0 {
			note, err := d.Index.Note(ctx, entry)
			if err != nil && !errors.Is(err, index.ErrNotFound) {
				return nil, err
			}
			place.Project = note.Project
		}
		project := vault.Fold(place.Project)
		if !tied[project] {
			project = ""
		}
		groups[project] = append(groups[project], entry)
	}
	return groups, nil
}

func (d *Drainer) updateRepositories(ctx context.Context, project string, report *Report) (last setback, done bool) {
	runner := graphify.Runner{Program: d.Config.Graphify.Command, Timeout: d.Config.Graphify.Timeout.Std()}
	done = true
	for _, root := range slices.Sorted(maps.Keys(d.Config.Repositories)) {
		if project == "" || vault.Fold(d.Config.Repositories[root]) != project {
			continue
		}
		if s, updated := d.attempt(ctx, root, func() error { return runner.Update(ctx, root) }); updated {
			report.Repositories = append(report.Repositories, root)
		} else {
			last, done = s, false
		}
	}
	return last, done
}
