package vault

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
)

// Detect proposes a layout from the vault's folders. Both Lessons and Folders
// are empty if none of them suits.
func (v *Vault) Detect() (config.Layout, error) {
	top, err := v.list(".")
	if err != nil {
		return config.Layout{}, err
	}
	if layout, ok := v.DetectPARA("."); ok {
		return layout, nil
	}
	layout := config.Layout{Language: config.English, Projects: "Projects"}
	for _, name := range top.folders {
		if para, ok := v.DetectPARA(name); ok && v.exists(para.Projects) {
			return para, nil
		}
		if isProjectsName(name) {
			layout.Projects = name
		} else if v.suits(name) {
			layout.Folders = append(layout.Folders, name)
		}
	}
	return layout, nil
}

func (v *Vault) exists(rel string) bool {
	_, err := v.Stat(rel)
	return err == nil
}

// DetectPARA looks in one folder for a root of lessons, and for projects beside it.
func (v *Vault) DetectPARA(parent string) (config.Layout, bool) {
	listed, _ := v.list(parent)
	layout := config.Layout{Language: config.English}
	for _, name := range listed.folders {
		switch bare := bareName(name); {
		case isProjectsName(name):
			layout.Projects = path.Join(parent, name)
		case bare == "ressources" || bare == "leçons":
			layout.Lessons, layout.Language = path.Join(parent, name), config.French
		case bare == "resources" || bare == "resource" || (bare == "lessons" && layout.Lessons == ""):
			layout.Lessons = path.Join(parent, name)
		}
	}
	if layout.Lessons == "" {
		return layout, false
	}
	// Alone, and with files but no subfolders, it is just one topic of a flat vault.
	if root, _ := v.list(layout.Lessons); layout.Projects == "" && len(root.folders) == 0 && root.entries > 0 {
		return layout, false
	}
	if layout.Projects == "" {
		layout.Projects = path.Join(parent, "Projects")
		if layout.Language == config.French {
			layout.Projects = path.Join(parent, "10_Projets")
		}
	}
	return layout, true
}

func isProjectsName(name string) bool {
	return slices.Contains([]string{"projects", "projets", "project"}, bareName(name))
}

// suits reports whether a top-level folder looks like a topic: not a diary, not a
// store of attachments, and not about people.
func (v *Vault) suits(folder string) bool {
	if isPrivateName(folder) || v.obsidian().ignores(folder+"/") || slices.Contains([]string{
		"inbox", "areas", "people", "contacts", "meetings", "family", "health", "finance", "finances", "therapy",
		"réunions", "famille", "santé", "images", "media", "files", "node_modules", "obsidian-outbox", "outbox",
	}, bareName(folder)) {
		return false
	}
	var notes, dated, others int
	_ = v.Walk(folder, func(_ string, entry fs.DirEntry) error {
		name := entry.Name()
		_, notDay := time.Parse(time.DateOnly, strings.TrimSuffix(name, ".md"))
		switch {
		case entry.IsDir():
		case !IsNote(name):
			others++
		case notDay == nil:
			dated++
		default:
			notes++
		}
		return nil
	})
	return dated <= notes && (notes > 0 || others == 0)
}
