package classify

import "slices"

const (
	foldCount = 10
	// enoughTests ends cross-validation early in a large vault.
	enoughTests = 2500
	// enoughHeldOut does the same for holding out whole folders.
	enoughHeldOut = 80
	// testsPerHeldOut bounds the notes tested from each, unless folders are few.
	testsPerHeldOut = 8
	// minFolders is the fewest folders with notes that say how folders differ.
	minFolders = 2
	// reviewedShare bounds the weight of reviewed notes against a person's own.
	// They are the drops that were hard, not a fair sample.
	reviewedShare = 0.25
)

// trust is a note's weight in training. A machine's filings mostly repeat what
// the classifier already believed, and a person's correction must outweigh them.
var trust = [...]float32{Person: 1, Reviewed: 3, Machine: 0.3}

// sample is a labelled text. Samples come in an order unrelated to their class.
type sample struct {
	key    string
	class  int
	origin Origin
	vector []entry
}

func vectorsOf(samples []sample) [][]entry {
	vectors := make([][]entry, len(samples))
	for n, s := range samples {
		vectors[n] = s.vector
	}
	return vectors
}

func trustOf(samples []sample) []float32 {
	weights := make([]float32, len(samples))
	for n, s := range samples {
		weights[n] = trust[s.origin]
	}
	return weights
}

// split hides some notes from training and tests on some of those.
type split struct {
	hidden map[uint32]bool
	tests  []test
}

type test struct {
	note   uint32
	weight float64
	// misfit poses the note to a vault that lacks its folder.
	misfit bool
}

// train returns those of notes that are not hidden.
func (s split) train(notes []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(notes), func(n uint32) bool { return s.hidden[n] })
}

// testWeights returns the weight of a test by the note's origin.
func testWeights(samples []sample) [len(trust)]float64 {
	var counts [len(trust)]float64
	for _, s := range samples {
		counts[s.origin]++
	}
	return [...]float64{Person: 1, Reviewed: min(1, reviewedShare*counts[Person]/max(counts[Reviewed], 1)), Machine: 0}
}

// noteFolds deals the testable notes into folds, each class evenly.
func noteFolds(samples []sample) []split {
	weights := testWeights(samples)
	var testable []uint32
	for n, s := range samples {
		if weights[s.origin] > 0 {
			testable = append(testable, uint32(n))
		}
	}
	slices.SortStableFunc(testable, func(a, b uint32) int { return samples[a].class - samples[b].class })
	var folds []split
	for k, tested := 0, 0; k < min(foldCount, len(testable)) && tested < enoughTests; k++ {
		fold := split{hidden: map[uint32]bool{}}
		for i := k; i < len(testable); i += foldCount {
			n := testable[i]
			fold.hidden[n] = true
			fold.tests = append(fold.tests, test{note: n, weight: weights[samples[n].origin]})
		}
		folds, tested = append(folds, fold), tested+len(fold.tests)
	}
	return folds
}

// topicSplits holds out notes, and then whole folders. A note of a held-out
// folder is posed twice: as a drop that fits no folder, and as the first drop
// for a folder that is still empty.
func topicSplits(samples []sample, folders int) []split {
	members := make([][]uint32, folders)
	for n, s := range samples {
		members[s.class] = append(members[s.class], uint32(n))
	}
	members = slices.DeleteFunc(members, func(notes []uint32) bool { return len(notes) == 0 })
	if len(members) < minFolders {
		return nil
	}
	splits := noteFolds(samples)
	total := 0.0
	for _, s := range splits {
		for _, test := range s.tests {
			total += test.weight
		}
	}
	// By the rule of succession, the fewer the folders, the more drops fit none.
	// An empty folder is taken to draw half as many drops as one with notes.
	misfits := total * min(2/float64(folders), 1.0/3)
	firsts := misfits/2 + total*min(float64(folders-len(members))/float64(2*len(members)), 1)
	groups := min(foldCount, len(members))
	used := min(groups, (enoughHeldOut*groups+len(members)-1)/len(members))
	heldOut := float64(used*len(members)) / float64(groups)
	for k := range used {
		s := split{hidden: map[uint32]bool{}}
		for i := k; i < len(members); i += groups {
			tested := s.holdOut(members[i], samples, max(testsPerHeldOut, enoughHeldOut/len(members)))
			among := heldOut * float64(len(tested))
			for _, n := range tested {
				s.tests = append(s.tests, test{n, min(1, misfits/among), true}, test{n, min(1, firsts/among), false})
			}
		}
		if len(s.tests) > 0 {
			splits = append(splits, s)
		}
	}
	return splits
}

// holdOut hides a folder's notes, and returns up to limit of them to test on.
func (s split) holdOut(notes []uint32, samples []sample, limit int) (tested []uint32) {
	for _, n := range notes {
		s.hidden[n] = true
		if samples[n].origin == Person && len(tested) < limit {
			tested = append(tested, n)
		}
	}
	return tested
}
