package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (r *request) searchQuery() view.SearchQuery {
	return view.SearchQuery{Text: r.text("q"), In: oneOf(r, "in", view.SearchGroups(), view.InEveryGroup), Host: r.site().Host, Paging: r.paging()}
}

func (p *Portal) searchPage(r *request) error {
	r.keepForm()
	q := r.searchQuery()
	found := ask(r, p.league.Find, q)
	if address := soleHit(found); address != "" && q.In == view.InEveryGroup {
		return r.redirect(address)
	}
	return r.render(templates.Search(r.frame(), q, found))
}

// soleHit returns the page of the only thing that the text can mean, or "".
// A number may mean a match, so it always leaves the choice to the visitor.
func soleHit(found view.SearchResults) string {
	switch {
	case found.Count() != 1:
		return ""
	case found.Versus != nil:
		return link.Versus(found.Versus[0].Name, found.Versus[1].Name)
	case found.Exact == view.InPlayers:
		return link.Player(found.Players[0].Name)
	case found.Exact == view.InClans:
		return link.Clan(found.Clans[0].Tag)
	case found.Exact == view.InServers:
		return link.Server(found.Servers[0].ID)
	case found.Exact == view.InEvents:
		return link.Event(found.Events[0].ID)
	case found.Exact == view.InMaps:
		return link.Map(found.Maps[0])
	}
	return ""
}

func (p *Portal) searchJSON(r *request) error {
	return sendJSON(r, r.site().NewSearch(ask(r, p.league.Find, r.searchQuery())))
}
