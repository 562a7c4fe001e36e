package agents

import (
	"embed"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/realpath"
)

const skillFile = "SKILL.md"

//go:embed skills
var skillFiles embed.FS

var skillNames = []string{"memory-project", "memory-vault"}

// sharedSkills is the folder that holds the one real copy of each skill.
func (s Setup) sharedSkills() string { return realpath.Of(filepath.Join(s.Home, ".agents", "skills")) }

// aside is where someone else's skill of the same name waits, out of the agents' sight.
func aside(skill string) string {
	return filepath.Join(filepath.Dir(skill)+".before-vaultd", filepath.Base(skill))
}

// ourSkill returns the text of the skill in dir, or no file unless we installed it.
func ourSkill(dir string) (file, error) {
	skill, err := readFile(filepath.Join(dir, skillFile))
	if realpath.Of(dir) != dir || !strings.Contains(skill.text, ownership) {
		return file{}, err
	}
	return skill, nil
}

func (p *Plan) installSkills(shared string) error {
	for _, name := range skillNames {
		dir := filepath.Join(shared, name)
		old, err := ourSkill(dir)
		if err != nil {
			return err
		}
		if !old.exists && !isVacant(dir) {
			p.move(dir, aside(dir))
		}
		text, err := skillFiles.ReadFile(path.Join("skills", name, skillFile))
		if err != nil {
			return err
		}
		p.rewrite(filepath.Join(dir, skillFile), old, old.with(string(text)))
	}
	return nil
}

// isVacant reports whether there is nothing at dir, or only an empty folder.
func isVacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return !exists(dir) || err == nil && len(entries) == 0 && realpath.Of(dir) == dir
}

func (p *Plan) removeSkills(shared string) error {
	for _, dir := range under(shared, skillNames...) {
		old, err := ourSkill(dir)
		if err != nil {
			return err
		}
		if old.exists {
			p.rewrite(filepath.Join(dir, skillFile), old, file{})
			p.moveBack(dir)
		}
	}
	return nil
}

func (p *Plan) linkSkills(dir, shared string) {
	if dir == "" || realpath.Of(dir) == shared {
		return
	}
	for _, name := range skillNames {
		link, target := filepath.Join(realpath.Of(dir), name), filepath.Join(shared, name)
		if pointsAt(link, target) {
			continue
		}
		if exists(link) {
			p.move(link, aside(link))
		}
		p.Changes = append(p.Changes, Change{Action: Link, Path: link, Target: target, apply: func(*Change) error {
			if err := p.record.makeFolder(filepath.Dir(link)); err != nil {
				return err
			}
			p.record.Links = append(p.record.Links, link)
			return linkFolder(target, link)
		}})
	}
}

func (p *Plan) unlinkSkills(dir, shared string) {
	if dir == "" {
		return
	}
	for _, name := range skillNames {
		link := filepath.Join(realpath.Of(dir), name)
		if slices.Contains(p.record.Links, link) && pointsAt(link, filepath.Join(shared, name)) {
			p.Changes = append(p.Changes, Change{Action: Remove, Path: link, apply: func(*Change) error {
				p.record.Links = slices.DeleteFunc(p.record.Links, func(made string) bool { return made == link })
				return os.Remove(link)
			}})
			p.moveBack(link)
		}
	}
}

// pointsAt reports whether link leads to target, without following target itself.
func pointsAt(link, target string) bool {
	to, err := os.Readlink(link)
	if !filepath.IsAbs(to) {
		to = filepath.Join(filepath.Dir(link), to)
	}
	return err == nil && filepath.Join(realpath.Of(filepath.Dir(to)), filepath.Base(to)) == target
}

func (p *Plan) moveBack(skill string) {
	if exists(aside(skill)) {
		p.move(aside(skill), skill)
	}
}

func (p *Plan) move(from, to string) {
	p.Changes = append(p.Changes, Change{Action: Move, Path: from, Target: to, apply: func(*Change) error {
		if isVacant(to) {
			_ = os.Remove(to) // If it stays, the move says so.
		}
		if err := p.record.makeFolder(filepath.Dir(to)); err != nil {
			return err
		}
		return durable.Move(durable.OS, from, to)
	}})
}
