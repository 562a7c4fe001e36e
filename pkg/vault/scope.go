package vault

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Kind says what a file is to vaultd.
type Kind int

// The kinds of file. Only the Private ones are never searched, linked or shown.
const (
	Private Kind = iota
	Lesson
	ProjectNote
	ProjectLog
)

// Place is where a file stands in the layout.
type Place struct {
	Kind Kind
	// Folder is a lesson's destination or a project's folder. It is empty for a
	// lesson that is only searched.
	Folder  string
	Project string
}

// Classify places a file by its path alone. Whatever is not a note is Private.
func (v *Vault) Classify(rel string) Place {
	folded := Fold(rel)
	if !IsNote(rel) || strings.HasPrefix(rel, ".") || strings.Contains(rel, "/.") || withinAny(folded, v.layout.Exclude) {
		return Place{}
	}
	if !v.obsidian().ignores(rel) && !isDailyNote(rel) {
		folder := path.Dir(rel)
		if project, ok := v.projectOf(folder); ok {
			kind := ProjectNote
			if folder == project.Path && isLog(path.Base(rel)) {
				kind = ProjectLog
			}
			return Place{Kind: kind, Folder: project.Path, Project: project.Name}
		}
		if v.TakesLessons(folder) {
			return Place{Kind: Lesson, Folder: folder}
		}
	}
	if withinAny(folded, v.layout.AlsoSearch) || slices.Contains(v.layout.AlsoSearch, ".") {
		return Place{Kind: Lesson}
	}
	return Place{}
}

// TakesLessons reports whether a folder is a destination, or would be if it existed.
func (v *Vault) TakesLessons(folder string) bool {
	folded := Fold(folder)
	if within(folded, v.layout.Projects) {
		return false
	}
	for _, listed := range v.Layout().Folders {
		if within(folded, listed) && v.open(folder, listed) {
			return true
		}
	}
	lessons := v.layout.Lessons
	return within(folded, lessons) && folded != Fold(lessons) && v.open(folder, lessons)
}

// open reports whether a folder below a configured root is free of every reason
// to leave it alone. A gloss overrules a private-sounding name.
func (v *Vault) open(folder, root string) bool {
	if withinAny(Fold(folder), v.layout.Exclude) || v.obsidian().ignores(folder+"/") {
		return false
	}
	for depth := strings.Count(folder, "/") - strings.Count(root, "/"); depth > 0; depth-- {
		name := path.Base(folder)
		if strings.HasPrefix(name, ".") || (isPrivateName(name) && v.gloss(folder) == "") {
			return false
		}
		folder = path.Dir(folder)
	}
	return true
}

func within(foldedPath, folder string) bool {
	rest, ok := strings.CutPrefix(foldedPath, Fold(folder))
	return ok && folder != "" && (rest == "" || rest[0] == '/')
}

func withinAny(foldedPath string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(foldedPath, folder) })
}

func isDailyNote(rel string) bool {
	name := path.Base(rel)
	if len(name) != len("2006-01-02.md") {
		return false
	}
	_, err := time.Parse(time.DateOnly, name[:len(time.DateOnly)])
	return err == nil
}

// bareName strips the numbers and symbols with which people order folders.
func bareName(name string) string {
	return strings.TrimFunc(Fold(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isPrivateName recognises folders of diaries, templates, attachments and clippings.
func isPrivateName(name string) bool {
	words := strings.FieldsFunc(Fold(name), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "daily", "dailies", "dailynotes", "diary", "diaries", "journal", "journals", "journaling", "journaux",
			"quotidien", "quotidiennes", "tagebuch", "clippings", "日记", "日誌", "日記":
			return true
		}
	}
	switch strings.Join(words, " ") {
	case "weekly", "weekly notes", "monthly", "monthly notes", "periodic", "periodic notes",
		"private", "privé", "personal", "personnel", "perso",
		"template", "templates", "modèles", "modeles", "模板",
		"attachment", "attachments", "pièces jointes", "pieces jointes", "assets", "附件",
		"readwise", "excalidraw", "archive", "archives", "trash", "corbeille":
		return true
	}
	return false
}
