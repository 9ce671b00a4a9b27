package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

func (p *Portal) seriesPage(r *request) error {
	series := ask(r, p.league.Series, r.id("series"))
	if r.err != nil {
		return r.err
	}
	return r.render(templates.Series(r.frame(), series))
}

func (p *Portal) seriesJSON(r *request) error {
	series := ask(r, p.league.Series, r.id("series"))
	if r.err != nil {
		return r.err
	}
	return sendJSON(r, api.NewSeries(series))
}

func (r *request) warQuery() view.WarQuery {
	return view.WarQuery{Against: r.text("against"), Outcome: oneOf(r, "result", view.WarOutcomes(), view.AnyOutcome), Paging: r.paging(), Clan: r.name("tag")}
}

func (p *Portal) warsPage(r *request) error {
	query := r.warQuery()
	wars := ask(r, p.league.Wars, query)
	return r.render(templates.Wars(r.frame(), wars, query.Outcome))
}

func (p *Portal) warsJSON(r *request) error {
	return sendJSON(r, api.NewWars(ask(r, p.league.Wars, r.warQuery())))
}
