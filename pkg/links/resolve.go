package links

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const noteExtension = ".md"

// Resolver finds the file that a link opens, by Obsidian's rules. It is safe
// for concurrent use.
type Resolver struct {
	// named lists the files of each folded name, shortest path first.
	named map[string][]file
}

type file struct{ path, folded string }

// NewResolver returns a Resolver over vault-relative paths with forward
// slashes: those of every file, attachments too.
func NewResolver(paths []string) *Resolver {
	named := make(map[string][]file, len(paths))
	for _, p := range paths {
		folded := Fold(p)
		name := lastSegment(folded)
		named[name] = append(named[name], file{p, folded})
	}
	for _, files := range named {
		slices.SortFunc(files, func(a, b file) int {
			return cmp.Or(cmp.Compare(len(a.path), len(b.path)), cmp.Compare(a.path, b.path))
		})
	}
	return &Resolver{named}
}

// Fold returns the form in which Obsidian compares paths: composed, in lower
// case, with ordinary spaces.
func Fold(p string) string {
	return strings.ToLower(strings.ReplaceAll(norm.NFC.String(p), "\u00a0", " "))
}

// Names returns the file names that target may mean. A Resolver over only the
// files of these names answers for target as one over the whole vault does.
func Names(target string) []string {
	name := lastSegment(target)
	if strings.Contains(name, ".") {
		return []string{name, name + noteExtension}
	}
	return []string{name + noteExtension}
}

// Resolve returns the file that target opens from the note at source. Aliases
// and folders are no targets, and an attachment needs its extension.
func (r *Resolver) Resolve(target, source string) (resolved string, ok bool) {
	if target == "" {
		return source, true
	}
	wanted := Fold(target)
	name := lastSegment(wanted)
	candidates := r.named[name]
	if len(candidates) == 0 || !strings.Contains(name, ".") {
		wanted, candidates = wanted+noteExtension, r.named[name+noteExtension]
	}
	if len(candidates) == 1 && !strings.Contains(wanted, "/") {
		return candidates[0].path, true
	}
	folder := strings.TrimSuffix(Fold(source[:len(source)-len(lastSegment(source))]), "/")
	if strings.HasPrefix(wanted, "./") || strings.HasPrefix(wanted, "../") {
		wanted = path.Join("/", folder, wanted)[1:]
	}
	wanted, isRooted := strings.CutPrefix(wanted, "/")
	if i := slices.IndexFunc(candidates, func(f file) bool { return f.folded == wanted }); i >= 0 {
		return candidates[i].path, true
	}
	if isRooted {
		return "", false
	}
	return nearest(candidates, wanted, folder)
}

// nearest picks among the files whose path ends with wanted: the first under
// folder, or else the first. Obsidian compares plain strings, not segments.
func nearest(candidates []file, wanted, folder string) (resolved string, ok bool) {
	for _, candidate := range candidates {
		switch {
		case !strings.HasSuffix(candidate.folded, wanted):
		case strings.HasPrefix(candidate.folded, folder):
			return candidate.path, true
		case resolved == "":
			resolved = candidate.path
		}
	}
	return resolved, resolved != ""
}

// To returns the shortest target that opens the file at p from anywhere.
func (r *Resolver) To(p string) string {
	return shortest(p, len(r.named[Fold(lastSegment(p))]) <= 1)
}

// To returns the shortest target that opens the file at p from anywhere, given
// the paths that have its file name in any case, with or without p itself.
func To(p string, sameNamed []string) string {
	return shortest(p, !slices.ContainsFunc(sameNamed, func(other string) bool { return other != p }))
}

func shortest(p string, isUnique bool) string {
	if isUnique {
		p = lastSegment(p)
	}
	stem := strings.TrimSuffix(p, noteExtension)
	// "Node.js" would open an attachment of that name rather than "Node.js.md",
	// and the space that ends "Note .md" would be trimmed.
	if extension := path.Ext(stem); len(extension) > 1 && len(extension) <= len(".canvas") &&
		unicode.IsLetter(rune(extension[1])) || strings.HasSuffix(stem, " ") {
		return p
	}
	return stem
}

// Writable reports whether target can stand between double brackets.
func Writable(target string) bool {
	return target != "" && target == strings.TrimSpace(target) &&
		!strings.ContainsAny(target, "#|^[]`\\\r\n") && !strings.Contains(target, "%%")
}

func lastSegment(p string) string {
	return p[strings.LastIndexByte(p, '/')+1:]
}
