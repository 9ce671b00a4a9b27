package portal

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

// latestShown is the number of matches on a server's or a map's page.
const latestShown = 10

// latest returns the newest few of the matches that q selects, in any mode.
func (p *Portal) latest(r *request, q view.MatchQuery) []view.Match {
	q.Mode, q.Limit = model.AnyMode, latestShown
	return ask(r, p.league.Matches, q).Items
}

func (p *Portal) matchesPage(r *request) error {
	r.keepForm()
	history := ask(r, p.league.History, r.matchQuery())
	return r.render(templates.Matches(r.frame(), history))
}

func (p *Portal) matchesJSON(r *request) error {
	return sendJSON(r, api.NewMatchList(ask(r, p.league.History, r.matchQuery())))
}

func (p *Portal) matchPage(r *request) error {
	return r.render(templates.Match(r.frame(), ask(r, p.league.Match, r.id("match"))))
}

func (p *Portal) matchJSON(r *request) error {
	return sendJSON(r, api.NewMatch(ask(r, p.league.Match, r.id("match"))))
}
