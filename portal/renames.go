package portal

import (
	"net/url"
	"strings"

	"github.com/sauerworld/sauerworld/templates/link"
)

// followRenames sends an address that holds a former name or tag, or a key's name, on to today's.
// The redirect is not permanent, since a name that has been given up can be taken by someone else.
func (p *Portal) followRenames(next handler) handler {
	return func(r *request) error {
		player := p.league.RenamedPlayer
		clan := func(tag string) (string, bool) { return p.league.RenamedClan(r.ctx, tag) }
		path, moved := r.renamedPath(player, clan)

		var query url.Values
		for _, filter := range [...]struct {
			key     string
			renamed renaming
		}{{"player", player}, {"player2", player}, {"clan", clan}, {"clan2", clan}} {
			if today, ok := filter.renamed(r.c.Query(filter.key)); ok {
				if query == nil {
					query = r.query()
				}
				query.Set(filter.key, today)
			}
		}
		if query == nil && !moved {
			return next(r)
		}
		if query == nil {
			query = r.query()
		}
		return r.redirect(link.Address{Path: path, Query: query}.String())
	}
}

// A renaming returns today's name for one that is no longer its owner's own.
type renaming func(string) (today string, renamed bool)

// renamedPath returns the request's path with today's names in it, and whether any has changed.
func (r *request) renamedPath(player, clan renaming) (path string, moved bool) {
	route, renamed := r.c.Route(), clan
	if strings.Contains(route.Path, "/players/") {
		renamed = player
	} else if !strings.Contains(route.Path, link.Clans+"/") {
		return r.c.Path(), false
	}
	path = placeholder.ReplaceAllStringFunc(route.Path, func(param string) string {
		segment := r.c.Params(param[1:])
		name, _ := link.Name(segment) // A broken escape names nothing, as the page will say.
		today, ok := renamed(name)
		if moved = moved || ok; ok {
			return link.Segment(today)
		}
		return segment
	})
	return path, moved
}

// query returns all of the request's parameters, as far as they can be read.
func (r *request) query() url.Values {
	query, _ := url.ParseQuery(string(r.c.Request().URI().QueryString()))
	return query
}
