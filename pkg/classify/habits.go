package classify

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// beginningBytes is how much of an answer tells it from others.
	beginningBytes = 4
	// ridge keeps one note's answer from counting as a habit.
	ridge = 1
)

// habits is what the model tends to answer for the notes of each class. It may
// say "shell" for a folder named "unix", and that is as good as the name.
// This is kernel ridge regression, from the answers to the classes.
type habits struct {
	answers [][]entry
	classes []int
	inverse mat.SymDense
}

// newHabits learns from the model's answers about notes of known classes.
func newHabits(opinions []Opinion, classes []int) *habits {
	h := &habits{classes: classes}
	if len(opinions) == 0 {
		return h
	}
	kernel := mat.NewSymDense(len(opinions), nil)
	for i, opinion := range opinions {
		h.answers = append(h.answers, answerVector(opinion))
		for j, likeness := range h.likenesses(h.answers[i]) {
			kernel.SetSym(i, j, likeness)
		}
		kernel.SetSym(i, i, kernel.At(i, i)+ridge)
	}
	var factors mat.Cholesky
	if !factors.Factorize(kernel) || factors.InverseTo(&h.inverse) != nil {
		return &habits{}
	}
	return h
}

// of returns how typical an answer is of each class, from about 0 to 1.
func (h *habits) of(opinion Opinion) map[int]float64 {
	if len(h.answers) == 0 {
		return nil
	}
	var votes mat.VecDense
	votes.MulVec(&h.inverse, mat.NewVecDense(len(h.answers), h.likenesses(answerVector(opinion))))
	typical := map[int]float64{}
	for n, class := range h.classes {
		typical[class] += votes.AtVec(n)
	}
	return typical
}

// without returns the same for the answer about note i, had that not been learnt.
func (h *habits) without(i int) map[int]float64 {
	typical := map[int]float64{}
	for n, class := range h.classes {
		if n != i {
			typical[class] -= h.inverse.At(i, n) / h.inverse.At(i, i)
		}
	}
	return typical
}

func (h *habits) likenesses(answer []entry) []float64 {
	dots := make([]float64, len(h.answers))
	for n, other := range h.answers {
		for a, b := answer, other; len(a) > 0 && len(b) > 0; {
			switch {
			case a[0].ID < b[0].ID:
				a = a[1:]
			case a[0].ID > b[0].ID:
				b = b[1:]
			default:
				dots[n] += float64(a[0].Weight * b[0].Weight)
				a, b = a[1:], b[1:]
			}
		}
	}
	return dots
}

// answerVector has length 1, and lets the model's second thoughts count too.
func answerVector(opinion Opinion) []entry {
	b, total := bag{}, 0.0
	for _, beginning := range slices.Sorted(maps.Keys(opinion)) {
		b[hash(beginning[:min(len(beginning), beginningBytes)])] += float32(opinion[beginning])
		total += opinion[beginning]
	}
	vector := b.sorted()
	for i, e := range vector {
		vector[i].Weight = float32(math.Sqrt(float64(e.Weight) / (total + math.SmallestNonzeroFloat64)))
	}
	return vector
}
