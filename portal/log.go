package portal

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

func (r *request) logQuery() view.LogQuery {
	return view.LogQuery{
		Kind: oneOf(r, "kind", model.LogKinds(), ""), Player: r.player("player"), Clan: r.clan("clan"),
		TournamentID: r.number("event", math.MaxInt32), Paging: r.paging(),
	}
}

func (p *Portal) logPage(r *request) error {
	r.keepForm()
	q := r.logQuery()
	return r.render(templates.Log(r.frame(), q, ask(r, p.league.Log, q)))
}

func (p *Portal) logJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Log, r.logQuery()), api.NewLogEntry))
}

func (p *Portal) logEntryPage(r *request) error {
	return r.render(templates.LogEntry(r.frame(), ask(r, p.league.LogEntry, r.id("entry"))))
}

func (p *Portal) logEntryJSON(r *request) error {
	return sendJSON(r, api.NewLogEntry(ask(r, p.league.LogEntry, r.id("entry"))))
}
