package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

// site is what the API needs in order to describe a server.
func (r *request) site() api.Site { return api.Site{Host: r.frame().Host, Domain: r.cfg.Domain} }

func (r *request) serverQuery() view.ServerQuery {
	return view.ServerQuery{Group: oneOf(r, "show", view.ServerGroups(), view.AllServers), Paging: r.paging()}
}

func (p *Portal) serversPage(r *request) error {
	r.keepForm()
	q := r.serverQuery()
	return r.render(templates.Servers(r.frame(), q.Group, ask(r, p.league.Servers, q)))
}

func (p *Portal) serversJSON(r *request) error {
	return sendJSON(r, api.NewList(ask(r, p.league.Servers, r.serverQuery()).Page, r.site().NewServerRow))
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

func (p *Portal) serverMaps(r *request) view.ServerMaps {
	paging := r.paging()
	return ask(r, p.league.ServerMaps, view.ServerMapsQuery{ServerID: r.id("server"), Paging: paging})
}

func (p *Portal) serverMapsPage(r *request) error {
	maps := p.serverMaps(r)
	return r.render(templates.ServerMaps(r.frame(), maps))
}

func (p *Portal) serverMapsJSON(r *request) error {
	return sendJSON(r, api.NewList(p.serverMaps(r).Page, api.NewMapCount))
}
