package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
)

// Share is a proportion with its 95% Wilson interval.
type Share struct {
	Count int     `json:"count"`
	Of    int     `json:"of"`
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// String gives the share in percent with its interval, or "none" of nothing.
func (s Share) String() string {
	if s.Of == 0 {
		return "none"
	}
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*s.Share, 100*s.Low, 100*s.High)
}

// NewShare returns count out of a total.
func NewShare(count, of int) Share {
	if of == 0 {
		return Share{High: 1}
	}
	const z = 1.96
	n, p := float64(of), float64(count)/float64(of)
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Share{count, of, p, max(0, (centre-half)/(1+z*z/n)), min(1, (centre+half)/(1+z*z/n))}
}

// Tally is how many drops were filed unattended, and how many of those wrongly.
type Tally struct {
	Filed Share `json:"filed"`
	Wrong Share `json:"wrong"`
	// FirstChoice counts the drops whose best guess was right, filed or not.
	FirstChoice Share `json:"first_choice"`
}

// Filing tallies the choice of folder.
func Filing(results []Result) Tally {
	return tally(results, func(r Result) (bool, bool) { return r.Sure, r.best() == r.Note.Folder })
}

// Scope tallies the choice between a lesson and a project's entry.
func Scope(results []Result) Tally {
	return tally(results, func(r Result) (bool, bool) { return r.ScopeSure, (r.ProjectScope > 0.5) == (r.Note.Folder == "") })
}

// Naming tallies, for drops whose folder is missing, the name that is
// suggested for it. A drop that gets any suggestion counts as filed.
func Naming(results []Result) Tally {
	return tally(results, func(r Result) (bool, bool) {
		return r.NewFolder != "", strings.EqualFold(r.NewFolder, path.Base(r.Note.Folder))
	})
}

func tally(results []Result, mark func(Result) (sure, right bool)) Tally {
	var filed, wrong, first int
	for _, r := range results {
		sure, right := mark(r)
		if sure {
			filed++
		}
		if right {
			first++
		} else if sure {
			wrong++
		}
	}
	return Tally{NewShare(filed, len(results)), NewShare(wrong, filed), NewShare(first, len(results))}
}

func (r Result) best() string {
	if len(r.Folders) == 0 {
		return ""
	}
	return r.Folders[0].Folder
}

// Confusion counts the notes of one folder that were taken for another's.
type Confusion struct {
	Folder   string `json:"folder"`
	TakenFor string `json:"taken_for"`
	Notes    int    `json:"notes"`
	// Misfiled counts those of them that would have been filed there unattended.
	Misfiled int `json:"misfiled"`
}

// confusions returns the most frequent ones, at most limit.
func confusions(results []Result, limit int) []Confusion {
	found := []Confusion{}
	positions := map[[2]string]int{}
	for _, r := range results {
		if r.best() == r.Note.Folder || r.best() == "" {
			continue
		}
		pair := [2]string{r.Note.Folder, r.best()}
		if _, seen := positions[pair]; !seen {
			positions[pair] = len(found)
			found = append(found, Confusion{Folder: pair[0], TakenFor: pair[1]})
		}
		c := &found[positions[pair]]
		c.Notes++
		if r.Sure {
			c.Misfiled++
		}
	}
	slices.SortFunc(found, func(a, b Confusion) int {
		return cmp.Or(b.Notes-a.Notes, b.Misfiled-a.Misfiled, cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.TakenFor, b.TakenFor))
	})
	return found[:min(len(found), limit)]
}
