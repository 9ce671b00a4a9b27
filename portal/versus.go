package portal

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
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
	r.keepForm()
	chart, q := r.chartQuery(), r.profileHistory()
	q.Sides = r.sides()
	v := p.versus(r)
	q.Player, q.SecondPlayer = v.A.Account.Name, v.B.Account.Name
	if q.Player == q.SecondPlayer {
		return r.redirect(link.Player(q.Player))
	}
	history := ask(r, p.league.History, q)
	return r.render(templates.Versus(r.frame(), v, chart, history))
}

func (p *Portal) versusJSON(r *request) error {
	v := p.versus(r)
	if v.A.Account.ID == v.B.Account.ID {
		return r.redirect(link.API + link.Player(v.A.Account.Name))
	}
	return sendJSON(r, api.NewVersus(v))
}

// chooseOpponent takes a profile's form, which can put a name in a query but not in a path.
// A name that will not do goes back to that form, where the profile says why.
func (p *Portal) chooseOpponent(r *request) error {
	name, typed := r.name("name"), r.text("name")
	other, err := p.league.Spelling(r.ctx, view.InPlayers, typed)
	if err != nil || model.FoldName(other) == model.FoldName(name) {
		return r.redirect(link.To(link.Player(name)).With(link.Opponent, typed).String() + templates.CompareAnchor)
	}
	return r.redirect(link.Versus(name, other))
}
