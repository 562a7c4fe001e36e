package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/tools/internal/notes"
)

const (
	// A small vault has smallFolders folders, and is tested with smallTests
	// notes of each, and a quarter as many again that fit none of them.
	smallFolders, smallTests = 8, 7
)

// material is what the cases are cut from.
type material struct {
	lessons, decisions []classify.Example
	dial               float64
	smallVaults        int
}

// testCase is one row of the table.
type testCase struct {
	name   string
	splits func(material) []evaluate.Split
	tally  func([]evaluate.Result) evaluate.Tally
}

var testCases = []testCase{
	{"five-splits", func(m material) []evaluate.Split { return crossValidate(m.lessons) }, evaluate.Filing},
	{"newest-fifth", func(m material) []evaluate.Split { return m.newestFifth(len(m.lessons)) }, evaluate.Filing},
	{"newest-fifth-retrained", func(m material) []evaluate.Split { return m.newestFifth(25) }, evaluate.Filing},
	{"shuffled", material.shuffled, evaluate.Filing},
	{"small-0", func(m material) []evaluate.Split { return m.small(0) }, evaluate.Filing},
	{"small-2", func(m material) []evaluate.Split { return m.small(2) }, evaluate.Filing},
	{"small-5", func(m material) []evaluate.Split { return m.small(5) }, evaluate.Filing},
	{"small-20", func(m material) []evaluate.Split { return m.small(20) }, evaluate.Filing},
	{"lopsided-0", func(m material) []evaluate.Split { return m.lopsided(0) }, evaluate.Filing},
	{"lopsided-1", func(m material) []evaluate.Split { return m.lopsided(1) }, evaluate.Filing},
	{"lopsided-2", func(m material) []evaluate.Split { return m.lopsided(2) }, evaluate.Filing},
	{"all-empty", material.allEmpty, evaluate.Filing},
	{"unattended-0", func(m material) []evaluate.Split { return m.unattended(m.small(0), 10) }, evaluate.Filing},
	{"unattended-5", func(m material) []evaluate.Split { return m.unattended(m.small(5), 10) }, evaluate.Filing},
	{"unattended-all", func(m material) []evaluate.Split { return m.unattended(m.allEmpty(), 100) }, evaluate.Filing},
	{"names-small", func(m material) []evaluate.Split { return onlyMisfits(m.small(5)) }, evaluate.Naming},
	{"names-large", material.withoutFolders, evaluate.Naming},
	{"scope-no-entries", func(m material) []evaluate.Split { return m.scope(noEntries) }, evaluate.Scope},
	{"scope-same-projects", func(m material) []evaluate.Split { return m.scope(sameProjects) }, evaluate.Scope},
	{"scope-other-projects", func(m material) []evaluate.Split { return m.scope(otherProjects) }, evaluate.Scope},
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func shuffle[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// crossValidate gives each vault only the folders that its own notes are in.
func crossValidate(all []classify.Example) []evaluate.Split {
	splits := evaluate.Folds(nil, all, evaluate.FoldCount)
	for k := range splits {
		splits[k].Folders = notes.Folders(splits[k].Train)
	}
	return splits
}

// newestFifth tests the last fifth in order, and learns from the past after every step notes.
func (m material) newestFifth(step int) []evaluate.Split {
	var splits []evaluate.Split
	for cut := len(m.lessons) * 4 / 5; cut < len(m.lessons); cut += step {
		past := m.lessons[:cut]
		splits = append(splits, evaluate.Split{Folders: notes.Folders(past), Train: past, Test: m.lessons[cut:min(cut+step, len(m.lessons))]})
	}
	return splits
}

func (m material) shuffled() []evaluate.Split {
	all := slices.Clone(m.lessons)
	for i, other := range shuffle(seeded(0), m.lessons) {
		all[i].Folder = other.Folder
	}
	return crossValidate(all)
}

// small draws vaults of a few folders with so many notes in each.
func (m material) small(each int) []evaluate.Split {
	var splits []evaluate.Split
	for seed := range m.smallVaults {
		random := seeded(seed)
		all := shuffle(random, m.lessons)
		var split evaluate.Split
		for _, folder := range shuffle(random, notes.Folders(all)) {
			own := in(all, folder.Path)
			if len(own) < max(each, 5)+smallTests || len(split.Folders) == smallFolders {
				continue
			}
			split.Folders = append(split.Folders, folder)
			split.Test = append(split.Test, own[:smallTests]...)
			split.Train = append(split.Train, own[smallTests:smallTests+each]...)
		}
		misfits := slices.DeleteFunc(all, func(e classify.Example) bool { return holds(split.Folders, e) })
		split.Test = append(split.Test, misfits[:min(len(misfits), len(split.Test)/4)]...)
		splits = append(splits, split)
	}
	return splits
}

// lopsided draws small vaults in which only so many folders have notes yet.
// They come from the collection's largest folders, which overlap the most.
func (m material) lopsided(filled int) []evaluate.Split {
	splits := m.small(20)
	for k, split := range splits {
		first := split.Folders[:min(len(split.Folders), filled)]
		splits[k].Train = slices.DeleteFunc(split.Train, func(e classify.Example) bool { return !holds(first, e) })
	}
	return splits
}

// unattended feeds each split's drops in batches to a vault that learns from
// what builtin filed of the earlier ones, mistakes included.
func (m material) unattended(splits []evaluate.Split, batch int) (stages []evaluate.Split) {
	for k, split := range splits {
		for drops := range slices.Chunk(shuffle(seeded(k), split.Test), batch) {
			stage := evaluate.Split{Folders: split.Folders, Train: slices.Clone(split.Train), Test: drops}
			stages = append(stages, stage)
			// Neither call can fail without a model or a deadline.
			trained, _ := stage.Learn(context.Background(), nil)
			results, _ := trained.Try(context.Background(), m.dial, evaluate.Evidence{})
			for _, r := range results {
				if r.Sure {
					r.Note.Folder, r.Note.Origin = r.Folders[0].Folder, classify.Machine
					split.Train = append(split.Train, r.Note)
				}
			}
		}
	}
	return stages
}

// allEmpty is one vault with every folder of the collection and no note.
func (m material) allEmpty() []evaluate.Split {
	return []evaluate.Split{{Folders: notes.Folders(m.lessons), Test: m.lessons}}
}

func onlyMisfits(splits []evaluate.Split) []evaluate.Split {
	for k, split := range splits {
		splits[k].Test = slices.DeleteFunc(split.Test, func(e classify.Example) bool { return holds(split.Folders, e) })
	}
	return splits
}

// withoutFolders hides each fifth of the folders in turn, and tests a few notes of each.
func (m material) withoutFolders() []evaluate.Split {
	splits := make([]evaluate.Split, evaluate.FoldCount)
	for i, folder := range shuffle(seeded(0), notes.Folders(m.lessons)) {
		own := shuffle(seeded(i), in(m.lessons, folder.Path))
		for k := range splits {
			if s := &splits[k]; k == i%len(splits) {
				s.Test = append(s.Test, own[:min(len(own), smallTests)]...)
			} else {
				s.Folders, s.Train = append(s.Folders, folder), append(s.Train, own...)
			}
		}
	}
	return splits
}

// scope tests each split's decisions among as many lessons that name a project.
func (m material) scope(divide func(decisions []classify.Example) []evaluate.Split) []evaluate.Split {
	lessons := crossValidate(m.lessons)
	splits := divide(m.decisions)
	for k := range splits {
		s, vault := &splits[k], lessons[k%len(lessons)]
		for i, lesson := range shuffle(seeded(k), vault.Test)[:min(len(vault.Test), len(s.Test))] {
			lesson.Project = s.Test[i].Project
			s.Test = append(s.Test, lesson)
		}
		s.Folders, s.Train = vault.Folders, append(s.Train, vault.Train...)
	}
	return splits
}

func sameProjects(decisions []classify.Example) []evaluate.Split {
	return evaluate.Folds(nil, decisions, evaluate.FoldCount)
}

func noEntries(decisions []classify.Example) []evaluate.Split {
	splits := sameProjects(decisions)
	for k := range splits {
		splits[k].Train = nil
	}
	return splits
}

func otherProjects(decisions []classify.Example) []evaluate.Split {
	var splits []evaluate.Split
	seen := map[string]bool{}
	for _, d := range decisions {
		if !seen[d.Project] {
			seen[d.Project] = true
			splits = append(splits, evaluate.Split{
				Train: slices.DeleteFunc(slices.Clone(decisions), func(e classify.Example) bool { return e.Project == d.Project }),
				Test:  slices.DeleteFunc(slices.Clone(decisions), func(e classify.Example) bool { return e.Project != d.Project }),
			})
		}
	}
	return splits
}

func in(all []classify.Example, folder string) []classify.Example {
	return slices.DeleteFunc(slices.Clone(all), func(e classify.Example) bool { return e.Folder != folder })
}

func holds(folders []classify.Folder, e classify.Example) bool {
	return slices.ContainsFunc(folders, func(f classify.Folder) bool { return f.Path == e.Folder })
}
