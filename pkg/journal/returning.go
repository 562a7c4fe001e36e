package journal

import "iter"

// Unsettled yields, in no order, the drops that wait for a person.
func (s *State) Unsettled() iter.Seq2[string, *Drop] {
	return func(yield func(string, *Drop) bool) {
		for id := range s.inReview {
			if !yield(id, s.Drops[id]) {
				return
			}
		}
	}
}
