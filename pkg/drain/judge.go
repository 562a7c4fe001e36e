package drain

import (
	"context"
	"fmt"

	"github.com/vaultd/vaultd/pkg/llm"
)

// Lesson is what the judge reads of a note.
type Lesson struct {
	Title, Body string
}

// AcceptAt is the probability from which the judge's answer counts as a yes.
const AcceptAt = 0.5

const question = `A second note:

%s

---
Are both notes about the same specific mechanism: the same command, feature, cause or fix? Sharing a tool or a topic is not enough. Reply "yes" or "no".`

// Judge returns the model's probability that two lessons share a mechanism, not
// merely a topic. Calls with the same first lesson share the start of a prompt.
func Judge(ctx context.Context, model *llm.Client, first, second Lesson) (float64, error) {
	reading := model.Read(first.Title, first.Body)
	odds, err := reading.Choose(ctx, fmt.Sprintf(question, llm.Excerpt(second.Title, second.Body)), []string{"yes", "no"})
	if err != nil {
		return 0, err
	}
	return odds.Shares([][]string{{"yes"}, {"no"}})[0], nil
}
