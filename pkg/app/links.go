package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// DeadLinks is the report of the links that open nothing.
type DeadLinks struct {
	// Notes counts the notes looked at, and Skipped the private ones that were not.
	Notes    int                      `json:"notes"`
	Skipped  int                      `json:"skipped"`
	Phantoms map[string]links.Phantom `json:"phantoms"`
}

// DeadLinks finds the dead links of lessons and projects, or of all notes.
func (a *App) DeadLinks(ctx context.Context, all bool) (DeadLinks, error) {
	audit, err := a.auditLinks(ctx, all)
	if err != nil {
		return DeadLinks{}, err
	}
	var report DeadLinks
	suggester := links.NewSuggester(audit.resolver)
	for _, file := range audit.files {
		switch {
		case !vault.IsNote(file.Path):
			suggester.Add(file.Path, nil)
		case all || file.Kind != vault.Private:
			suggester.Add(file.Path, file.Aliases)
			report.Notes++
		default:
			report.Skipped++
		}
	}
	report.Phantoms = links.Phantoms(audit.dead, suggester)
	return report, nil
}

// linkAudit is every file of the vault, and the dead links in order of source.
type linkAudit struct {
	files    []index.File
	resolver *links.Resolver
	dead     []links.Reference
}

func (a *App) auditLinks(ctx context.Context, all bool) (audit linkAudit, err error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return audit, err
	}
	if audit.files, err = ix.Files(ctx); err != nil {
		return audit, err
	}
	stored, err := ix.Links(ctx)
	if err != nil {
		return audit, err
	}
	projects, err := a.Vault.Projects()
	if err != nil {
		return audit, err
	}
	isProject, inScope := map[string]bool{}, map[string]bool{}
	for _, project := range projects {
		isProject[vault.Fold(project.Name)] = true
	}
	paths := make([]string, len(audit.files))
	for i, file := range audit.files {
		paths[i], inScope[file.Path] = file.Path, all || file.Kind != vault.Private
	}
	audit.resolver = links.NewResolver(paths)
	for _, link := range stored {
		if _, alive := audit.resolver.Resolve(link.Target, link.Source); alive || !inScope[link.Source] {
			continue
		}
		if link.Property != a.Vault.Words().ProjectKey && !isProject[vault.Fold(link.Target)] {
			audit.dead = append(audit.dead, links.Reference{Source: link.Source, Target: link.Target})
		}
	}
	return audit, nil
}

// Repair is the redirection of some dead links, planned or made.
type Repair struct {
	// ID undoes the repair. It is empty until the repair is made.
	ID    string   `json:"id,omitempty"`
	Links int      `json:"links"`
	Notes []string `json:"notes"`
	// Unchanged lists the notes that hold such a link, but are not UTF-8.
	Unchanged []string `json:"unchanged"`
	Diff      string   `json:"diff"`
	Applied   bool     `json:"applied"`
}

// RepairLinks redirects dead links as mapping says, such as
// {"[[Old]]": "[[New]]"}. It only plans unless apply is set.
func (a *App) RepairLinks(ctx context.Context, mapping map[string]string, all, apply bool) (Repair, error) {
	audit, err := a.auditLinks(ctx, all)
	if err != nil {
		return Repair{}, err
	}
	repairs, err := links.NewRepairs(mapping, audit.resolver)
	if err != nil {
		return Repair{}, err
	}
	var sources []string
	for _, link := range audit.dead {
		if repairs.Covers(link.Target) {
			sources = append(sources, link.Source)
		}
	}
	repair := Repair{Notes: []string{}, Unchanged: []string{}}
	var edits []vault.Edit
	for _, source := range slices.Compact(sources) {
		edit, err := a.repairNote(source, repairs)
		if err != nil {
			return Repair{}, fmt.Errorf("%s: %w", source, err)
		}
		if len(edit.Hunks) == 0 {
			repair.Unchanged = append(repair.Unchanged, source)
			continue
		}
		edits, repair.Notes, repair.Links = append(edits, edit), append(repair.Notes, source), repair.Links+len(edit.Hunks)
	}
	if repair.Diff, err = a.Diff(edits); err != nil || !apply || len(edits) == 0 {
		return repair, err
	}
	repair.ID, repair.Applied = journal.NewID(), true
	return repair, a.ledger.Do(ctx, func(tx *ledger.Tx) error {
		return tx.Commit(journal.Record{Action: journal.Repair, ID: repair.ID, By: journal.ByPerson, Payload: journal.Payload{Edits: edits}})
	})
}

func (a *App) repairNote(source string, repairs *links.Repairs) (vault.Edit, error) {
	content, err := a.Vault.Read(source)
	if err != nil {
		return vault.Edit{}, err
	}
	var hunks []vault.Hunk
	for _, change := range repairs.Changes(source, content) {
		hunks = append(hunks, vault.Hunk{At: change.Start, Removed: vault.Text(content[change.Start:change.End]), Inserted: vault.Text(change.Text)})
	}
	return vault.NewEdit(source, content, hunks...), nil
}
