package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

func (r *request) mapQuery() view.MapQuery {
	return view.MapQuery{
		Order: oneOf(r, "sort", view.MapOrders(), view.MapsByMatches), Mode: r.mode(), Period: r.period(), Paging: r.paging(),
	}
}

func (p *Portal) mapsPage(r *request) error {
	r.keepForm()
	q := r.mapQuery()
	return r.render(templates.Maps(r.frame(), q, ask(r, p.league.Maps, q)))
}

func (p *Portal) mapsJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Maps, r.mapQuery()), api.NewMapRow))
}

func (p *Portal) mapPage(r *request) error {
	profile := ask(r, p.league.Map, r.name("name"))
	return r.render(templates.Map(r.frame(), profile, p.latest(r, view.MatchQuery{Map: profile.Name})))
}

func (p *Portal) mapJSON(r *request) error {
	return sendJSON(r, api.NewMap(ask(r, p.league.Map, r.name("name"))))
}
