package reviewui

import (
	"context"
	"errors"
	"fmt"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/plain"
)

// appDesk is the real review folder. It lives only as long as one call of Run.
type appDesk struct {
	ctx context.Context
	app *app.App
}

func (d appDesk) cards() ([]card, error) {
	drops, dropsErr := d.app.Reviews(d.ctx)
	links, linksErr := d.app.Proposals(d.ctx)
	var cards []card
	for _, review := range drops {
		cards = append(cards, d.dropCard(review))
	}
	for _, link := range links {
		cards = append(cards, linkCard(link))
	}
	return cards, errors.Join(dropsErr, linksErr)
}

func (d appDesk) dropCard(review pipeline.Review) card {
	c := card{
		id: review.ID, title: review.Subject, reason: review.Reason, text: review.Text,
		file: d.app.Outbox.Abs(review.File), held: review.Restricted,
	}
	for _, suggestion := range review.Suggestions {
		c.choices = append(c.choices, choice(suggestion))
	}
	return c
}

func linkCard(link drain.Proposal) card {
	return card{
		id: link.ID, title: fmt.Sprintf("Link %s and %s", link.A.Path, link.B.Path), reason: link.Why,
		text: link.A.Quote + "\n" + link.B.Quote, choices: []choice{{}},
	}
}

func (d appDesk) places(projects bool) ([]choice, error) {
	var places []choice
	if projects {
		all, err := d.app.Vault.Projects()
		for _, project := range all {
			places = append(places, choice{Project: project.Path})
		}
		return places, err
	}
	all, err := d.app.Vault.Destinations()
	for _, folder := range all {
		places = append(places, choice{Folder: folder.Path})
	}
	return places, err
}

func (d appDesk) open(c card) (card, error) {
	if c.isLink() {
		return c, nil
	}
	review, err := d.app.Review(c.id)
	return d.dropCard(review), err
}

// decision may release a held drop: the screen asks before it accepts one.
func decision(c card, place choice) pipeline.Choice {
	return pipeline.Choice{Folder: place.Folder, Project: place.Project, Create: place.New, By: journal.ByPerson, Release: c.held}
}

func (d appDesk) preview(c card, place choice) (string, error) {
	if c.isLink() {
		return d.app.PreviewProposal(d.ctx, c.id)
	}
	return d.app.Preview(d.ctx, c.id, decision(c, place))
}

func (d appDesk) accept(c card, place choice) (string, error) {
	if c.isLink() {
		change, err := d.app.AcceptProposal(d.ctx, c.id, journal.ByPerson)
		return fmt.Sprintf("%s: done (undo %s)", c.title, change), err
	}
	accepted, err := d.app.Accept(d.ctx, c.id, decision(c, place))
	outcome := fmt.Sprintf("Filed %s (undo %s)", accepted.Path, accepted.ID)
	if waited := len(accepted.Retried); waited > 0 {
		outcome += "; queued again " + plain.Count(waited, "drop") + " that waited for it"
	}
	return outcome, err
}

func (d appDesk) reject(c card) error {
	if c.isLink() {
		return d.app.RejectProposal(d.ctx, c.id, journal.ByPerson)
	}
	_, err := d.app.Reject(d.ctx, c.id, journal.ByPerson)
	return err
}

func (d appDesk) retry(c card) error { return d.app.Retry(d.ctx, c.id) }
