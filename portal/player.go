package portal

import (
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

func (p *Portal) playerPage(r *request) error {
	chart, q := r.chartQuery(), r.profileHistory()
	q.Player = r.name("name")
	profile := ask(r, p.league.Player, q.Player)
	return r.render(templates.Player(r.frame(), profile, chart, p.history(r, q)))
}

func (p *Portal) playerJSON(r *request) error {
	return sendJSON(r, api.NewPlayer(ask(r, p.league.Player, r.name("name"))))
}
