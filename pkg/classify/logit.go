package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// belief is a built-in weight, and the standard deviation by which a vault
// is expected to differ from it.
type belief struct{ weight, spread float64 }

// choice is one observed decision among options, each a row of features.
type choice struct {
	options [][]float64
	chosen  int
	weight  float64
}

// probabilities is the conditional logit: a softmax over weighted features.
func probabilities(weights []float64, options [][]float64) []float64 {
	p := make([]float64, len(options))
	for i, features := range options {
		p[i] = floats.Dot(weights, features)
	}
	total := floats.LogSumExp(p)
	for i := range p {
		p[i] = math.Exp(p[i] - total)
	}
	return p
}

func builtIn(prior []belief) []float64 {
	weights := make([]float64, len(prior))
	for i, b := range prior {
		weights[i] = b.weight
	}
	return weights
}

// fit returns the most probable weights given the prior and the choices, by
// Newton's method. Without choices they are the built-in ones, and they move
// away from those only as far as the choices warrant.
func fit(prior []belief, choices []choice) []float64 {
	const maxSteps, minStride, converged = 50, 1e-3, 1e-4
	weights := builtIn(prior)
	cost := penalty(prior, weights) + surprise(weights, choices)
	for range maxSteps {
		gradient, curvature := derivatives(prior, weights, choices)
		direction, before := solve(curvature, gradient), cost
		for stride := 1.0; stride > minStride && cost == before; stride /= 2 {
			next := floats.AddScaledTo(make([]float64, len(weights)), weights, -stride, direction)
			if lower := penalty(prior, next) + surprise(next, choices); lower < cost {
				weights, cost = next, lower
			}
		}
		if before-cost < converged {
			break
		}
	}
	return weights
}

// surprise is the negative log-likelihood of the choices.
func surprise(weights []float64, choices []choice) float64 {
	sum := 0.0
	for _, c := range choices {
		sum += c.surprise(probabilities(weights, c.options))
	}
	return sum
}

func penalty(prior []belief, weights []float64) float64 {
	sum := 0.0
	for i, b := range prior {
		z := (weights[i] - b.weight) / b.spread
		sum += z * z / 2
	}
	return sum
}

// withoutEach returns the probabilities of each choice's options as if weights
// had been fitted without it: one Newton step away from them. A few dozen
// choices flatter weights that have seen them.
func withoutEach(prior []belief, weights []float64, choices []choice) [][]float64 {
	_, curvature := derivatives(prior, weights, choices)
	all := make([][]float64, len(choices))
	for i, c := range choices {
		pull := c.expected(probabilities(weights, c.options))
		floats.Sub(pull, c.options[c.chosen])
		all[i] = probabilities(floats.AddScaledTo(pull, weights, c.weight, solve(curvature, pull)), c.options)
	}
	return all
}

// heldOutSurprise is the surprise of each choice to a fit on the others, so
// that features gain nothing by chance.
func heldOutSurprise(prior []belief, choices []choice) float64 {
	sum := 0.0
	for i, p := range withoutEach(prior, fit(prior, choices), choices) {
		sum += choices[i].surprise(p)
	}
	return sum
}

func (c choice) surprise(p []float64) float64 {
	return -c.weight * math.Log(p[c.chosen]+math.SmallestNonzeroFloat64)
}

// expected averages the options' features by their probabilities.
func (c choice) expected(p []float64) []float64 {
	mean := make([]float64, len(c.options[0]))
	for i, features := range c.options {
		floats.AddScaled(mean, p[i], features)
	}
	return mean
}

// derivatives returns the cost's gradient and its factored Hessian.
func derivatives(prior []belief, weights []float64, choices []choice) ([]float64, *mat.Cholesky) {
	const unlikely = 1e-4 // most options are, and they hardly bend the cost
	n := len(prior)
	gradient, hessian := make([]float64, n), mat.NewSymDense(n, nil)
	for i, b := range prior {
		gradient[i] = (weights[i] - b.weight) / (b.spread * b.spread)
		hessian.SetSym(i, i, 1/(b.spread*b.spread))
	}
	deviation := mat.NewVecDense(n, nil)
	for _, c := range choices {
		p := probabilities(weights, c.options)
		mean := c.expected(p)
		floats.AddScaled(gradient, c.weight, mean)
		floats.AddScaled(gradient, -c.weight, c.options[c.chosen])
		for i, features := range c.options {
			if p[i] < unlikely {
				continue
			}
			floats.SubTo(deviation.RawVector().Data, features, mean)
			hessian.SymRankOne(hessian, c.weight*p[i], deviation)
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(hessian) {
		return gradient, nil
	}
	return gradient, &factors
}

// solve returns the Newton step for a gradient, or failing that the gradient.
func solve(curvature *mat.Cholesky, gradient []float64) []float64 {
	step := mat.NewVecDense(len(gradient), slices.Clone(gradient))
	if curvature == nil || curvature.SolveVecTo(step, step) != nil {
		return gradient
	}
	return step.RawVector().Data
}
