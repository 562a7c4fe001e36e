package journal

// Verdict is the standing answer to "should these two notes be linked?".
type Verdict string

// The verdicts. Those of a model last until either note changes; Linked,
// Declined and Unlinked last for ever.
const (
	Unrelated Verdict = "unrelated" // the model said no
	Proposed  Verdict = "proposed"  // waits for a person
	Linked    Verdict = "linked"
	Declined  Verdict = "declined" // a person said no
	Unlinked  Verdict = "unlinked" // a person removed the link, or undid it
	Withdrawn Verdict = "withdrawn"
)

// Pair is a verdict on two notes. A Withdrawn one erases the verdict that stood.
type Pair struct {
	A       Side    `json:"a"`
	B       Side    `json:"b"`
	Verdict Verdict `json:"verdict"`
	// Why says why a link was only proposed.
	Why   string  `json:"why,omitempty"`
	Score float64 `json:"score,omitempty"`
	// ID is that of the record which gave the verdict. It is left empty
	// in a new verdict, and State fills it in.
	ID string `json:"id,omitempty"`
}

// Side is one note of a pair, as it was when judged.
type Side struct {
	Path   string `json:"path"`
	Hash   string `json:"hash,omitempty"`
	DropID string `json:"drop_id,omitempty"`
	// Quote is this note's sentence that shows what the two share.
	Quote string `json:"quote,omitempty"`
}

// PairKey names a pair by its paths, whichever comes first.
type PairKey [2]string

// KeyOf returns the key of two paths.
func KeyOf(a, b string) PairKey { return PairKey{min(a, b), max(a, b)} }
