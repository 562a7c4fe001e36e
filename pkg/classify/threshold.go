package classify

import (
	"cmp"
	"math"
	"slices"
)

const (
	// margin is how many standard errors below the dial the threshold aims.
	margin = 1.1
	// assumedOutcomes is the weight of the assumption that the probabilities
	// are true, before any trial. It halves with the first fadeOutcomes trials.
	assumedOutcomes, fadeOutcomes = 60, 150
	// maxRisk bounds one filing's chance of being wrong, in multiples of the dial.
	maxRisk = 6
)

// never is a threshold that no probability passes.
const never = 2

// outcome is how the best answer fared on a held-out note.
type outcome struct {
	confidence, weight float64
	wrong              bool
	assumed            bool
}

// threshold returns the lowest confidence at which, with a margin, no more
// than the share dial of the outcomes that pass it is wrong.
// Until trials say otherwise, mistakes are assumed to be wariness times as
// frequent as the probabilities say.
func threshold(outcomes []outcome, dial, wariness float64) float64 {
	outcomes = slices.Concat(outcomes, assumed(outcomes))
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.confidence, a.confidence) })
	floor, lowest := max(0.5, 1-maxRisk*dial), float64(never)
	var passed, seen, expected, variance float64
	for _, o := range outcomes {
		if o.confidence < floor {
			break
		}
		doubt := o.weight * (1 - o.confidence)
		passed += o.weight
		expected += doubt
		if o.assumed {
			seen += doubt * wariness
		} else {
			variance += o.weight * doubt * o.confidence
		}
		if o.wrong {
			seen += o.weight
		}
		// Bad luck is believed in full, good luck only by half.
		if max(seen, (seen+expected)/2)+margin*math.Sqrt(variance) <= dial*passed {
			lowest = o.confidence
		}
	}
	return lowest
}

// assumed stands in for the trials that a small vault cannot supply: outcomes
// spread evenly over the log-odds, each wrong as often as it says.
func assumed(tried []outcome) []outcome {
	const count, highestOdds = 100, 7.0
	total := 0.0
	for _, o := range tried {
		total += o.weight
	}
	weight := assumedOutcomes * fadeOutcomes / (fadeOutcomes + total) / count
	outcomes := make([]outcome, count)
	for i := range outcomes {
		odds := math.Exp(highestOdds * float64(i) / count)
		outcomes[i] = outcome{confidence: odds / (1 + odds), weight: weight, assumed: true}
	}
	return outcomes
}
