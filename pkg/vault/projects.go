package vault

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/config"
)

// Log is one of a project's three logs, as a drop's log key spells it.
type Log string

// The logs.
const (
	Decision Log = "decision"
	Review   Log = "review"
	Revision Log = "revision"
)

// File returns the log's file name, or "" if there is no such log.
func (l Log) File() string {
	switch l {
	case Decision:
		return "Decisions.md"
	case Review:
		return "CodeReview.md"
	case Revision:
		return "Revisions.md"
	}
	return ""
}

func isLog(name string) bool {
	return slices.ContainsFunc([]Log{Decision, Review, Revision}, func(l Log) bool { return strings.EqualFold(name, l.File()) })
}

// Project is a folder that takes log entries.
type Project struct {
	Path string `json:"path"`
	Name string `json:"name"`
}

// Projects lists the projects that exist now, sorted by path.
func (v *Vault) Projects() ([]Project, error) {
	root := v.layout.Projects
	if root == "" {
		return nil, nil
	}
	top, err := v.list(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var projects []Project
	for _, name := range top.folders {
		folders := v.members(root + "/" + name)
		if folders == nil {
			folders = []string{root + "/" + name}
		}
		for _, folder := range folders {
			if v.open(folder, v.projectRoot(folder)) {
				projects = append(projects, Project{Path: folder, Name: path.Base(folder)})
			}
		}
	}
	return projects, nil
}

// members returns the projects that a folder groups, or nil if it is a project itself.
func (v *Vault) members(folder string) []string {
	listed, err := v.list(folder)
	if err != nil || listed.hasLog {
		return nil
	}
	// The French layout always groups by nature, and may keep an index note there.
	groups := listed.notes == 0 || v.layout.Language == config.French
	var members []string
	for _, name := range listed.folders {
		members = append(members, folder+"/"+name)
		if !groups {
			member, _ := v.list(folder + "/" + name)
			groups = member.hasLog
		}
	}
	if !groups {
		return nil
	}
	return members
}

// projectRoot is the part of a project's path whose names are not judged: a
// project may be called "Journal" or be grouped under "Personal", but not
// under "Archives".
func (v *Vault) projectRoot(project string) string {
	if strings.Contains(bareName(path.Base(path.Dir(project))), "archive") || strings.HasPrefix(bareName(path.Base(project)), "template") {
		return v.layout.Projects
	}
	return project
}

// projectOf returns the project that a folder is, or lies in.
func (v *Vault) projectOf(folder string) (Project, bool) {
	root := v.layout.Projects
	depth := strings.Count(root, "/") + 2
	names := strings.Split(folder, "/")
	if !within(Fold(folder), root) || len(names) < depth {
		return Project{}, false
	}
	if v.members(path.Join(names[:depth]...)) != nil {
		if depth++; len(names) < depth {
			return Project{}, false
		}
	}
	project := Project{Path: path.Join(names[:depth]...), Name: names[depth-1]}
	return project, v.open(folder, v.projectRoot(project.Path))
}

// MatchProjects returns those that a typed name, or "group/name", may mean.
func MatchProjects(all []Project, typed string) []Project {
	return match(all, typed, func(p Project) string { return p.Path })
}
