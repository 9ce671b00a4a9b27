package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

// site is what the API needs in order to describe a server.
func (r *request) site() api.Site { return api.Site{Host: r.frame().Host, Domain: r.cfg.Domain} }

func (p *Portal) serversPage(r *request) error {
	servers := ask(r, p.league.Servers, r.paging())
	return r.render(templates.Servers(r.frame(), servers))
}

func (p *Portal) serversJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Servers, r.paging()), r.site().NewServerRow))
}

func (p *Portal) serverPage(r *request) error {
	id := r.id("server")
	server := ask(r, p.league.Server, id)
	return r.renderLive(templates.Server(r.frame(), server, p.latestOn(r, id)))
}

func (p *Portal) latestOn(r *request, serverID int64) []view.Match {
	return p.latest(r, view.MatchQuery{ServerID: serverID, Counted: view.CountedOrNot})
}

func (p *Portal) serverJSON(r *request) error {
	return sendJSON(r, r.site().NewServerProfile(ask(r, p.league.Server, r.id("server"))))
}
