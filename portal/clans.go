package portal

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

// clanLogShown is the number of log entries on a clan's page.
const clanLogShown = 5

func (p *Portal) clansPage(r *request) error {
	clans := ask(r, p.league.Clans, r.paging())
	return r.render(templates.Clans(r.frame(), clans))
}

func (p *Portal) clansJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Clans, r.paging()), api.NewClanRow))
}

func (p *Portal) clanPage(r *request) error {
	r.keepForm()
	chart, q := r.chartQuery(), r.profileHistory()
	q.SecondClan, q.Ladder = r.clan("clan2"), model.ClanLadder
	r.here.Query.Del("ladder")
	clan := ask(r, p.league.Clan, r.name("tag"))
	q.Clan = clan.Clan.Tag
	log := ask(r, p.league.Log, view.LogQuery{Clan: q.Clan, Paging: model.Paging{Limit: clanLogShown}})
	history := ask(r, p.league.History, q)
	return r.render(templates.Clan(r.frame(), clan, chart, history, log.Items, r.actor.Leads(clan.Clan)))
}

func (p *Portal) clanJSON(r *request) error {
	return sendJSON(r, api.NewClan(ask(r, p.league.Clan, r.name("tag"))))
}
