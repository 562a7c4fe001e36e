package links

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Change replaces the bytes of a note from Start to End by Text.
type Change struct {
	Start, End int
	Text       string
}

// Repairs redirects dead links as a person asked.
type Repairs struct {
	resolver *Resolver
	// byTarget is keyed by the identity of the dead target.
	byTarget map[string]repair
}

// repair is a new target as typed, and the file that it opens.
type repair struct{ target, path string }

// NewRepairs checks a map such as {"[[Old]]": "[[New]]"}. Each new target must
// open a file, so that no repair makes another dead link.
func NewRepairs(mapping map[string]string, resolver *Resolver) (*Repairs, error) {
	repairs := &Repairs{resolver, map[string]repair{}}
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		old, err := bareTarget(key)
		if err != nil {
			return nil, err
		}
		target, err := bareTarget(mapping[key])
		if err != nil {
			return nil, err
		}
		resolved, ok := resolver.Resolve(target, "")
		if !ok || !Writable(target) {
			return nil, fmt.Errorf("%q opens no file either: create that note, or use a target that `vaultctl links` suggests", mapping[key])
		}
		if other, taken := repairs.byTarget[identity(old)]; taken && other.path != resolved {
			return nil, fmt.Errorf("%q is mapped twice, to %q and to %q: keep one", key, other.target, target)
		}
		repairs.byTarget[identity(old)] = repair{target, resolved}
	}
	return repairs, nil
}

func bareTarget(text string) (string, error) {
	link, ok := ParseOne(text)
	if !ok || link.Markdown || link.Heading != "" || link.Label != "" {
		return "", fmt.Errorf(`%q is not a plain link: write it as "[[Name]]"; each link keeps its own label and heading`, text)
	}
	return link.Target, nil
}

// Covers reports whether target is one of those to be redirected.
func (r *Repairs) Covers(target string) bool {
	_, ok := r.byTarget[identity(target)]
	return ok
}

// Changes returns the edits to the note at source, in order. A link that opens
// a file from there is left alone, whatever the map says.
func (r *Repairs) Changes(source string, content []byte) []Change {
	var changes []Change
	for _, link := range Parse(content) {
		fix, ok := r.byTarget[identity(link.Target)]
		if _, alive := r.resolver.Resolve(link.Target, source); alive || !ok {
			continue
		}
		if opened, _ := r.resolver.Resolve(fix.target, source); opened != fix.path {
			fix.target = r.resolver.To(fix.path)
		}
		if isNote(link.Target) && isNote(fix.path) && !isNote(fix.target) {
			fix.target += noteExtension
		}
		changes = append(changes, link.Retarget(fix.target))
	}
	// A link in another's label has its target before the outer one's.
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Start, b.Start) })
	return changes
}

func isNote(p string) bool {
	return strings.HasSuffix(strings.ToLower(p), noteExtension)
}
