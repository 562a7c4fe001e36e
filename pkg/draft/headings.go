package draft

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

// A model places headings only in a drop of a few paragraphs: a shorter one needs
// none, and a longer one costs too much to read whole.
const (
	minParagraphs = 3
	maxParagraphs = 8
	maxSectioned  = 3000
	none          = "none"
)

// modelHeadings puts headings before the paragraphs at which the model says the
// problem, its cause and its fix begin. It returns "" if it places none.
func modelHeadings(ctx context.Context, reading *llm.Reading, body string, words vault.Words) (string, error) {
	starts, err := sectionStarts(ctx, reading, body)
	if starts == nil {
		return "", err
	}
	for i, at := range slices.Backward(starts) {
		if at >= 0 {
			body = body[:at] + "## " + words.Sections[i+1] + "\n\n" + body[at:]
		}
	}
	return body, nil
}

// sectionStarts returns the offsets of the problem, the cause (or -1) and the fix,
// or nil unless they are there and in that order.
func sectionStarts(ctx context.Context, reading *llm.Reading, body string) ([]int, error) {
	offsets, texts := paragraphs(body)
	names := openings(texts)
	if len(names) < minParagraphs || len(names) > maxParagraphs || len(body) > maxSectioned || len(markdown.Headings([]byte(body))) > 0 {
		return nil, nil
	}
	var reply struct {
		Starts []string `json:"starts"`
	}
	err := reading.Ask(ctx, llm.Question{
		Text: `If this text reports something that went wrong, give in JSON the first words of three paragraphs: ` +
			`the one stating the problem, the one explaining its cause, the one giving the fix. Use "none" for a part it lacks, and [] for a plain how-to.`,
		Schema: fmt.Appendf(nil, `{"type":"object","properties":{"starts":{"type":"array","maxItems":3,"items":%s}},"required":["starts"]}`,
			enumOf(append(slices.Clone(names), none))),
		MaxTokens: 96, Whole: true,
	}, &reply)
	if err != nil || len(reply.Starts) != 3 {
		return nil, err
	}
	starts := []int{-1, -1, -1}
	for i, name := range reply.Starts {
		if found := slices.Index(names, name); found >= 0 {
			starts[i] = offsets[found]
		}
	}
	problem, cause, fix := starts[0], starts[1], starts[2]
	if problem < 0 || fix <= problem || (cause >= 0 && (cause <= problem || cause >= fix)) {
		return nil, nil
	}
	return starts, nil
}

// paragraphs returns the unindented paragraphs that follow a blank line.
func paragraphs(body string) (offsets []int, texts []string) {
	for _, passage := range markdown.Prose([]byte(body)) {
		if at := passage.Start; at == 0 || strings.HasSuffix(body[:at], "\n\n") {
			offsets, texts = append(offsets, at), append(texts, body[at:at+len(passage.Text)])
		}
	}
	return offsets, texts
}

// headingTrials are lessons with the paragraphs at which their sections begin.
var headingTrials = []struct {
	subject    string
	paragraphs []string
	want       []int
}{
	{"Nightly export stops at 65,536 rows", []string{
		"Our warehouse sends a spreadsheet of orders to accounting every night.",
		"Since March the last orders of the day were missing from it, with no error anywhere.",
		"The library wrote the old binary format, which holds only 65,536 rows and drops the rest.",
		"Writing the newer format brought every row back.",
	}, []int{1, 2, 3}},
	{"Print a booklet from a PDF", []string{
		"Open the print dialog and choose two pages per sheet.",
		"Select the booklet page order, flipping on the short edge.",
		"Fold the stack in the middle and staple it twice.",
	}, nil},
	{"Sensor readings jump at noon", []string{
		"Every sunny day the greenhouse thermometer jumped by ten degrees around noon.",
		"Direct light was falling on the black probe through a gap in the roof.",
		"A white shield above the probe made the readings steady.",
		"Check the shade before you distrust any outdoor sensor.",
	}, []int{0, 1, 2}},
	{"Keep a list of meeting actions", []string{
		"Write each action on its own line, with an owner and a date.",
		"Read the list aloud before people leave.",
		"Start the next meeting from the same list.",
		"Strike out what is done rather than deleting it.",
	}, nil},
	{"Invitations arrive an hour late", []string{
		"The booking site mails a calendar invitation for each visit.",
		"Guests can add it to their phone with one tap.",
		"After the clocks changed, visitors began to turn up an hour late.",
		"Invitations carried a fixed offset instead of the name of the time zone.",
		"Naming the zone in each invitation corrected the times.",
	}, []int{2, 3, 4}},
}

// ProbeHeadings reports whether a model places every heading right, and none in a
// how-to, in a few lessons whose sections are known.
func ProbeHeadings(ctx context.Context, model *llm.Client) (bool, error) {
	for _, trial := range headingTrials {
		body := strings.Join(trial.paragraphs, "\n\n")
		var want []int
		for _, paragraph := range trial.want {
			want = append(want, strings.Index(body, trial.paragraphs[paragraph]))
		}
		starts, err := sectionStarts(ctx, model.Read(trial.subject, body), body)
		if errors.Is(err, llm.ErrBadReply) {
			return false, nil
		}
		if err != nil || !slices.Equal(starts, want) {
			return false, err
		}
	}
	return true, nil
}
