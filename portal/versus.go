package portal

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) versus(r *request) view.Versus {
	a, b := r.name("name"), r.name("other")
	return ask(r, func(ctx context.Context, b string) (view.Versus, error) { return p.league.Versus(ctx, a, b) }, b)
}

func (p *Portal) versusPage(r *request) error {
	chart, q := r.chartQuery(), r.profileHistory()
	v := p.versus(r)
	q.Player, q.SecondPlayer = v.A.Account.Name, v.B.Account.Name
	if q.Player == q.SecondPlayer {
		return r.redirect(link.Player(q.Player))
	}
	return r.render(templates.Versus(r.frame(), v, chart, p.history(r, q)))
}

func (p *Portal) versusJSON(r *request) error {
	v := p.versus(r)
	if v.A.Account.ID == v.B.Account.ID {
		return r.redirect(link.API + link.Player(v.A.Account.Name))
	}
	return sendJSON(r, api.NewVersus(v))
}

// chooseOpponent takes a profile's form, which can put a name in a query but not in a path.
func (p *Portal) chooseOpponent(r *request) error {
	name, other := r.name("name"), r.text("name")
	if other == "" {
		return r.redirect(link.Player(name))
	}
	return r.redirect(link.Versus(name, other))
}
