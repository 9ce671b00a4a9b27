package portal

import (
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) playerPage(r *request) error {
	r.keepForm()
	chart, q, opponent := r.chartQuery(), r.profileHistory(), r.player(link.Opponent)
	profile := ask(r, p.league.Player, r.name("name"))
	switch q.Player = profile.Account.Name; opponent {
	case "":
	case q.Player:
		r.slip(link.Opponent, "a head to head takes another player")
	default:
		return r.redirect(link.Versus(q.Player, opponent))
	}
	history := ask(r, p.league.History, q)
	return r.render(templates.Player(r.frame(), profile, chart, history))
}

func (p *Portal) playerJSON(r *request) error {
	return sendJSON(r, api.NewPlayer(ask(r, p.league.Player, r.name("name"))))
}
