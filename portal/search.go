package portal

import (
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) searchPage(r *request) error {
	text := r.text("q")
	found := ask(r, p.league.Search, text)
	if address := soleHit(found); address != "" {
		return r.redirect(address)
	}
	return r.render(templates.Search(r.frame(), text, found))
}

// soleHit returns the page of the only thing that the text can mean, or "".
// A number may mean a match, so it always leaves the choice to the visitor.
func soleHit(found view.SearchResults) string {
	switch {
	case found.Versus != nil:
		return link.Versus(found.Versus[0].Name, found.Versus[1].Name)
	case found.Exact != 1 || found.MatchID != 0:
		return ""
	case found.ExactIn == view.InPlayers && len(found.Players) > 0:
		return link.Player(found.Players[0].Name)
	case found.ExactIn == view.InClans:
		return link.Clan(found.Clans[0].Tag)
	case found.ExactIn == view.InServers:
		return link.Server(found.Servers[0].ID)
	case found.ExactIn == view.InMaps:
		return link.Map(found.Maps[0])
	}
	return ""
}

func (p *Portal) searchJSON(r *request) error {
	return sendJSON(r, r.site().NewSearch(ask(r, p.league.Search, r.text("q"))))
}
