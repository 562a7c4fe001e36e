package pipeline

import (
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/route"
)

// placesLife spares a backlog from listing every folder for every drop.
const placesLife = time.Second

// route applies a rule to the vault's places. A recent listing may send a drop
// somewhere, since the write checks that place again, but it never parks one.
func (p *Pipeline) route(d drop.Drop, rule func(route.Places) route.Decision) (route.Decision, error) {
	if d.Folder == "" && d.Project == "" {
		return rule(route.Places{}), nil
	}
	if time.Since(p.listed) < placesLife {
		if decision := rule(p.places); !decision.Parked() {
			return decision, nil
		}
	}
	err := p.listPlaces()
	return rule(p.places), err
}

func (p *Pipeline) listPlaces() (err error) {
	p.listed = time.Time{}
	if p.places.Destinations, err = p.Ledger.Vault.Destinations(); err != nil {
		return err
	}
	if p.places.Projects, err = p.Ledger.Vault.Projects(); err == nil {
		p.listed = time.Now()
	}
	return err
}
