package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vaultd/vaultd/pkg/durable"
)

// maxSlugBytes leaves room for a date, a number and a folder within Windows' limits.
const maxSlugBytes = 80

// ErrUnsafePath marks a path that vaultd will not write to or read from.
var ErrUnsafePath = errors.New("unsafe path")

// Fold returns the form in which names that Windows, macOS or Obsidian would
// confuse are equal.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Slug turns a subject into a file name, without extension, that is visible,
// linkable and legal on every system.
func Slug(subject string) string {
	spelled := strings.NewReplacer("c++", "cpp", "c#", "csharp", "f#", "fsharp", "n't", "nt", "'s ", "s ", "n’t", "nt", "’s ", "s ").Replace(Fold(subject))
	words := strings.FieldsFunc(spelled, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && (!unicode.IsMark(r) || unicode.Is(unicode.Variation_Selector, r))
	})
	slug := strings.TrimLeftFunc(strings.Join(words, "-"), func(r rune) bool { return r == '-' || unicode.IsMark(r) })
	if len(slug) > maxSlugBytes {
		cut := strings.LastIndexByte(slug[:maxSlugBytes+1], '-')
		if cut < maxSlugBytes/2 {
			cut = maxSlugBytes
		}
		slug = strings.ToValidUTF8(slug[:cut], "")
	}
	switch {
	case slug == "":
		return "note"
	case isReserved(slug) || isDailyNote(slug+".md"):
		return slug + "-note"
	}
	return slug
}

// isReserved recognises Windows' device names, which no extension frees.
func isReserved(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	if len(stem) > 3 && (stem[:3] == "COM" || stem[:3] == "LPT") {
		return utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem[3:], "0123456789¹²³")
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}

// FreeName returns a path for a new note in folder: the slug, then the slug with
// the date, then with a number too. A name that is used elsewhere in the vault is
// taken as well, or the new note could capture the links to the old.
func (v *Vault) FreeName(folder, slug string, day time.Time, usedElsewhere func(name string) bool) (string, error) {
	entries, err := v.fsys.ReadDir(v.Abs(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	here := map[string]bool{}
	for _, entry := range entries {
		if folded := Fold(entry.Name()); strings.HasPrefix(folded, slug) {
			here[folded] = true
		}
	}
	name, dated := slug+".md", slug+"-"+day.Format(time.DateOnly)
	for n := 1; here[name] || usedElsewhere(name); n++ {
		if name = dated + ".md"; n > 1 {
			name = fmt.Sprintf("%s-%d.md", dated, n)
		}
	}
	return folder + "/" + name, nil
}

// Resolve checks a path that a user or an agent gave, and returns it spelled as
// on disk as far as it exists. It fails with ErrUnsafePath if the path leaves the
// vault, passes a link or a dot folder, or would create a name that some
// system refuses.
func (v *Vault) Resolve(typed string) (string, error) {
	unsafe := func(why string) (string, error) { return "", fmt.Errorf("%w: %q %s", ErrUnsafePath, typed, why) }
	rel := path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	if !fs.ValidPath(rel) || rel == "." {
		return unsafe("is not inside the vault")
	}
	resolved, exists := ".", true
	names := strings.Split(rel, "/")
	for i, name := range names {
		if strings.HasPrefix(name, ".") {
			return unsafe("is hidden from Obsidian")
		}
		if exists {
			entry, err := v.lookup(resolved, name)
			switch exists = entry != nil; {
			case err != nil:
				return "", err
			case !exists:
			case isLink(entry, i == len(names)-1):
				return unsafe("goes through a link, which may leave the vault")
			case i < len(names)-1 && !entry.IsDir():
				return unsafe("uses a file as a folder")
			default:
				name = entry.Name()
			}
		}
		if !exists && !isPortable(name) {
			return unsafe("holds a name that Windows or Obsidian's links refuse")
		}
		resolved = path.Join(resolved, name)
	}
	return resolved, nil
}

// isLink also recognises a Windows junction, which looks like a cloud placeholder
// but is never the note at the end of a path.
func isLink(entry fs.DirEntry, last bool) bool {
	if entry.IsDir() || entry.Type().IsRegular() {
		return false
	}
	return !last || !IsNote(entry.Name()) || !durable.IsFile(entry.Type())
}

// lookup finds a name in a folder: exactly if it can, else ignoring case.
func (v *Vault) lookup(folder, name string) (fs.DirEntry, error) {
	entries, err := v.fsys.ReadDir(v.Abs(folder))
	folded := Fold(name)
	var alike fs.DirEntry
	for _, entry := range entries {
		if entry.Name() == name {
			return entry, nil
		}
		if Fold(entry.Name()) == folded {
			alike = entry
		}
	}
	return alike, err
}

func isPortable(name string) bool {
	return len(name) <= 255 && !isReserved(name) && strings.TrimRight(name, ". ") == name &&
		!strings.ContainsAny(name, `:*?"<>|#^[]`) && !strings.ContainsFunc(name, unicode.IsControl)
}
