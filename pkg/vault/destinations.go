package vault

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Destination is a folder that takes reusable lessons.
type Destination struct {
	Path string `json:"path"`
	// Name is the path below the lessons folder: "git", or "languages/go".
	Name  string `json:"name"`
	Gloss string `json:"gloss,omitempty"`
}

// Destinations lists the folders that exist now, sorted by path. One that only
// groups others is left out.
func (v *Vault) Destinations() ([]Destination, error) {
	if err := v.Check(); err != nil {
		return nil, err
	}
	var found []Destination
	var visit func(folder string) error
	visit = func(folder string) error {
		listed, err := v.list(folder)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		} else if err != nil {
			return err
		}
		leaf := true
		for _, name := range listed.folders {
			if child := folder + "/" + name; v.TakesLessons(child) {
				leaf = false
				if err := visit(child); err != nil {
					return err
				}
			}
		}
		if gloss := v.gloss(folder); (leaf || listed.notes > 0 || gloss != "") && v.TakesLessons(folder) {
			found = append(found, Destination{Path: folder, Name: v.FolderName(folder), Gloss: gloss})
		}
		return nil
	}
	for _, root := range append([]string{v.layout.Lessons}, v.Layout().Folders...) {
		if root != "" {
			if err := visit(root); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(found, func(a, b Destination) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(found), nil
}

// FolderName is a destination's path below the lessons folder.
func (v *Vault) FolderName(folder string) string {
	return strings.TrimPrefix(folder, v.layout.Lessons+"/")
}

func (v *Vault) gloss(folder string) string {
	if len(v.glosses) == 0 {
		return ""
	}
	return cmp.Or(v.glosses[Fold(folder)], v.glosses[Fold(v.FolderName(folder))], v.glosses[Fold(path.Base(folder))])
}

// MatchDestinations returns those that a typed path or name may mean.
func MatchDestinations(all []Destination, typed string) []Destination {
	return match(all, typed, func(d Destination) string { return d.Path })
}

// match prefers a whole path to the end of one, ignoring case and Unicode form.
func match[T any](all []T, typed string, pathOf func(T) string) []T {
	wanted := Fold(strings.Trim(strings.ReplaceAll(typed, `\`, "/"), "/ "))
	var matches []T
	for _, candidate := range all {
		folded := Fold(pathOf(candidate))
		if folded == wanted {
			return []T{candidate}
		}
		if strings.HasSuffix(folded, "/"+wanted) {
			matches = append(matches, candidate)
		}
	}
	return matches
}
