package portal

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// careerTwins are the whole of the lists that a player's or clan's page cuts short.
func (p *Portal) careerTwins() []twin {
	const player, clan = "/players/:name", link.Clans + "/:tag"
	return []twin{
		{player + link.Maps, p.careerMapsPage, p.careerMapsJSON, "A player's totals on each map", "/players/{player}/maps?sort=won"},
		{player + link.Rivals, p.rivalsPage, p.rivalsJSON, "A player's duels against each opponent", "/players/{player}/rivals"},
		{clan + link.Maps, p.careerMapsPage, p.careerMapsJSON, "A clan's totals on each map", "/clans/{clan}/maps"},
		{clan + link.Rivals, p.rivalsPage, p.rivalsJSON, "A clan's record against each other clan", "/clans/{clan}/rivals"},
	}
}

// careerQuery reads whose list the path names, and which page of it.
func (r *request) careerQuery() view.CareerQuery {
	q := view.CareerQuery{Mode: model.AnyMode, Paging: r.paging()}
	if q.Clan = r.c.Params("tag") != ""; q.Clan {
		q.Name = r.name("tag")
	} else {
		q.Name = r.name("name")
	}
	return q
}

func (r *request) careerMapsQuery() view.CareerQuery {
	mode, order := r.mode(), oneOf(r, "sort", view.CareerOrders(), view.ByMatches)
	q := r.careerQuery()
	q.Mode, q.Order = mode, order
	return q
}

func (p *Portal) careerMapsPage(r *request) error {
	r.keepForm()
	maps := ask(r, p.league.CareerMaps, r.careerMapsQuery())
	return r.render(templates.CareerMaps(r.frame(), maps))
}

func (p *Portal) careerMapsJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.CareerMaps, r.careerMapsQuery()).Page, api.NewMapTotals))
}

func (p *Portal) rivalsPage(r *request) error {
	rivals := ask(r, p.league.Rivals, r.careerQuery())
	return r.render(templates.Rivals(r.frame(), rivals))
}

func (p *Portal) rivalsJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Rivals, r.careerQuery()).Page, api.NewRival))
}
