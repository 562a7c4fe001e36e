package agents

import (
	"slices"

	"github.com/vaultd/vaultd/pkg/realpath"
)

// Install plans to set the named agents up, or to bring their set-up up to date.
func (s Setup) Install(names []string) (*Plan, error) {
	plan, err := s.newPlan(names)
	if err != nil {
		return nil, err
	}
	if err := plan.installSkills(s.sharedSkills()); err != nil {
		return nil, err
	}
	var files []fileEdits
	for _, name := range names {
		agent := s.agent(name)
		plan.linkSkills(agent.skillsDir, s.sharedSkills())
		for _, target := range agent.targets {
			files = addEdit(files, realpath.Of(target.file()), target.edit)
		}
	}
	for _, f := range files {
		old, err := readFile(f.path)
		if err != nil {
			return nil, err
		}
		text, err := f.install(old.text)
		if err != nil {
			return nil, err
		}
		plan.rewrite(f.path, old, old.with(text))
	}
	plan.record.Agents = slices.Compact(slices.Sorted(slices.Values(append(plan.record.Agents, names...))))
	return plan, nil
}

// Uninstall plans to take vaultd out of the named agents and to put back what it
// displaced. Whatever they share with an agent that stays is kept.
func (s Setup) Uninstall(names []string) (*Plan, error) {
	plan, err := s.newPlan(names)
	if err != nil {
		return nil, err
	}
	staying := slices.DeleteFunc(slices.Clone(plan.record.Agents), func(name string) bool { return slices.Contains(names, name) })
	if plan.record.found { // Without a record, whatever looks like ours is taken to be.
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(plan.record.Agents, name) })
	}
	files := s.filesOnlyOf(names, staying)
	for _, f := range files {
		if err := plan.restore(f); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		plan.unlinkSkills(s.agent(name).skillsDir, s.sharedSkills())
	}
	if len(staying) == 0 {
		if err := plan.removeSkills(s.sharedSkills()); err != nil {
			return nil, err
		}
	}
	plan.finish = func() {
		for _, f := range files {
			delete(plan.record.Originals, f.path)
		}
		plan.record.Agents = staying
		plan.record.pruneFolders()
	}
	return plan, nil
}

// filesOnlyOf lists every file that the leaving agents may have had edited, and that
// the staying ones do not use.
func (s Setup) filesOnlyOf(leaving, staying []string) []fileEdits {
	var files []fileEdits
	for _, name := range leaving {
		for _, target := range s.agent(name).targets {
			for _, path := range target.files {
				files = addEdit(files, realpath.Of(path), target.edit)
			}
		}
	}
	for _, name := range staying {
		for _, target := range s.agent(name).targets {
			used := realpath.Of(target.file())
			files = slices.DeleteFunc(files, func(f fileEdits) bool { return f.path == used })
		}
	}
	return files
}

// restore plans to take our edits out of a file. If nobody else has touched it since
// the install, it gets its original bytes back, or ceases to exist.
func (p *Plan) restore(f fileEdits) error {
	current, err := readFile(f.path)
	if err != nil || !current.exists {
		return err
	}
	original, err := p.record.original(f.path)
	if err != nil {
		return err
	}
	text, err := f.uninstall(current.text, original.text)
	if err != nil || text == current.text {
		return err
	}
	installed, err := f.install(original.text)
	if err != nil {
		return err
	}
	untouched, err := f.uninstall(installed, original.text)
	if err != nil {
		return err
	}
	next := current.with(text)
	if text == untouched {
		next = original
	}
	p.rewrite(f.path, current, next)
	return nil
}
