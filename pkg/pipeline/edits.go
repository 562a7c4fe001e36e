package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// edits returns the changes to the vault that file a job, its own note or log first.
func (p *Pipeline) edits(ctx context.Context, j *job) ([]vault.Edit, error) {
	if j.drop.Directive != nil {
		edit, err := p.routedEdit(j.drop)
		return []vault.Edit{edit}, err
	}
	if _, err := p.Ledger.Vault.Stat(j.decision.Folder); err != nil && len(j.folders) == 0 {
		return nil, fmt.Errorf("its folder has just gone: %w", err)
	}
	filing := draft.Filing{ID: j.id, Day: p.now(), Drop: j.drop, Project: p.projectName(j)}
	replaced, err := p.superseded(ctx, j.drop)
	if err != nil {
		return nil, err
	}
	if replaced != "" {
		filing.Supersedes = p.linkTo(ctx, replaced)
	}
	var edit vault.Edit
	if j.decision.Log != "" {
		edit, err = p.entryEdit(j, filing)
	} else {
		edit, err = p.noteEdit(ctx, j, filing)
	}
	if err != nil || replaced == "" || replaced == edit.Path {
		return []vault.Edit{edit}, err
	}
	old, err := p.Ledger.Vault.Read(replaced)
	if err != nil {
		return nil, err
	}
	mark, err := draft.Superseded(replaced, old, p.linkTo(ctx, edit.Path))
	return []vault.Edit{edit, mark}, err
}

func (p *Pipeline) noteEdit(ctx context.Context, j *job, filing draft.Filing) (vault.Edit, error) {
	v, folder := p.Ledger.Vault, j.decision.Folder
	notePath, err := v.FreeName(folder, vault.Slug(drop.Redact(j.drop.Subject)), filing.Day, func(name string) bool {
		return len(p.named(ctx, name)) > 0 || vault.Fold(filing.Project)+".md" == name
	})
	if err != nil {
		return vault.Edit{}, err
	}
	note, err := draft.Note(filing, j.draft, v.FolderName(folder), v.Words())
	if err != nil {
		return vault.Edit{}, refusal{errors.New("its frontmatter cannot be written as properties; simplify it")}
	}
	return vault.NewEdit(notePath, nil, vault.Hunk{Inserted: vault.Text(note)}), nil
}

func (p *Pipeline) entryEdit(j *job, filing draft.Filing) (vault.Edit, error) {
	logPath, old, err := p.load(j.decision.Folder + "/" + j.decision.Log.File())
	if err != nil {
		return vault.Edit{}, err
	}
	return draft.Entry(filing, logPath, old)
}

func (p *Pipeline) routedEdit(d drop.Drop) (vault.Edit, error) {
	switch directive := d.Directive; {
	case directive.Verb != "create" && directive.Verb != "append":
		return vault.Edit{}, refusal{fmt.Errorf("its directive says %q; use create or append", directive.Verb)}
	case !vault.IsNote(directive.Path):
		return vault.Edit{}, refusal{fmt.Errorf("its directive's path %q is not a .md file; correct it", directive.Path)}
	case d.Body == "":
		return vault.Edit{}, refusal{errors.New("empty: nothing follows its directive; write the note, or reject it")}
	}
	notePath, old, err := p.load(d.Directive.Path)
	if err != nil {
		return vault.Edit{}, err
	}
	return draft.Routed(notePath, old, d.Body)
}

// load returns a note's path as the disk spells it, and its bytes if it exists.
func (p *Pipeline) load(typed string) (notePath string, content []byte, err error) {
	if notePath, err = p.Ledger.Vault.Resolve(typed); err == nil {
		content, err = p.Ledger.Vault.Load(notePath)
	}
	switch {
	case errors.Is(err, vault.ErrUnsafePath):
		err = fmt.Errorf("%w; name a note inside the vault", err)
	case errors.Is(err, durable.ErrTooLarge):
		err = refusal{fmt.Errorf("%s is past the limit of %d MiB; move its older part to another note", notePath, vault.MaxNoteSize>>20)}
	case errors.Is(err, durable.ErrNotRegular):
		err = refusal{fmt.Errorf("%s is not a file; name a note", notePath)}
	}
	return notePath, content, err
}

// projectName prefers the spelling of the project's folder to the producer's.
func (p *Pipeline) projectName(j *job) string {
	if j.decision.Log != "" {
		return path.Base(j.decision.Folder)
	}
	name := j.drop.ProjectName()
	if name == "" {
		return ""
	}
	projects, _ := p.Ledger.Vault.Projects()
	if matches := vault.MatchProjects(projects, name); len(matches) > 0 {
		return matches[0].Name
	}
	return name
}

// superseded returns the path of the note that a drop replaces, if it names one.
func (p *Pipeline) superseded(ctx context.Context, d drop.Drop) (string, error) {
	if d.Supersedes == "" {
		return "", nil
	}
	v := p.Ledger.Vault
	target, _, _ := strings.Cut(strings.ReplaceAll(drop.LinkTarget(d.Supersedes), `\`, "/"), "#")
	wanted := vault.Fold(strings.TrimSuffix(target, ".md") + ".md")
	found := slices.DeleteFunc(p.named(ctx, path.Base(wanted)), func(rel string) bool {
		return !strings.HasSuffix("/"+vault.Fold(rel), "/"+wanted)
	})
	if rel, old, err := p.load(wanted); err != nil && !isRefusal(err) {
		return "", err
	} else if old != nil {
		found = []string{rel} // a whole path wins, indexed yet or not
	} else if len(found) == 0 {
		found = p.named(ctx, vault.Slug(target)+".md") // named by its subject
	}
	found = slices.DeleteFunc(found, func(rel string) bool { return v.Classify(rel).Kind == vault.Private })
	switch len(found) {
	case 0:
		return "", refusal{fmt.Errorf("it supersedes %q, which is no lesson or project note; correct or remove that key", target)}
	case 1:
		return found[0], nil
	}
	return "", refusal{fmt.Errorf("it supersedes %q, which could be %s; give the path", target, strings.Join(found, " or "))}
}

// named returns the existing files of that name, anywhere in the vault.
func (p *Pipeline) named(ctx context.Context, name string) []string {
	if p.Index == nil {
		return nil
	}
	paths, _ := p.Index.Named(context.WithoutCancel(ctx), name)
	return slices.DeleteFunc(paths, func(rel string) bool {
		_, err := p.Ledger.Vault.Stat(rel)
		return err != nil
	})
}

func (p *Pipeline) linkTo(ctx context.Context, rel string) string {
	return links.To(rel, p.named(ctx, path.Base(rel)))
}
