package portal

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// blank is a place in an example for something that the site has.
var blank = regexp.MustCompile(`{\w+}`)

// samples returns what fills each blank on this site, or "" while nothing does.
func (p *Portal) samples(r *request) (map[string]string, error) {
	number := func(id int64) string {
		if id == 0 {
			return ""
		}
		return strconv.FormatInt(id, 10)
	}
	s, err := p.league.Samples(r.ctx)
	return map[string]string{
		"{player}": s.Players[0], "{rival}": s.Players[1], "{clan}": s.Clan, "{map}": s.Map,
		"{match}": number(s.MatchID), "{server}": number(s.ServerID), "{entry}": number(s.EntryID),
	}, err
}

// filled returns an example's address with samples in its blanks, or "" if one is missing.
func filled(example string, samples map[string]string) string {
	if slices.ContainsFunc(blank.FindAllString(example, -1), func(name string) bool { return samples[name] == "" }) {
		return ""
	}
	fill := func(text string, escape func(string) string) string {
		return blank.ReplaceAllStringFunc(text, func(name string) string { return escape(samples[name]) })
	}
	path, query, hasQuery := strings.Cut(link.API+example, "?")
	if !hasQuery {
		return fill(path, link.Segment)
	}
	return fill(path, link.Segment) + "?" + fill(query, url.QueryEscape)
}

// apiRoutes describes every route, with an example if the site has something for it to show.
func (p *Portal) apiRoutes(r *request) (routes []templates.APIRoute) {
	samples, err := p.samples(r)
	r.err = err
	for _, t := range p.twins() {
		route := templates.APIRoute{Path: placeholder.ReplaceAllString(t.apiPath(), "{$1}"), Summary: t.summary, Example: filled(t.example, samples)}
		for _, parameter := range api.Parameters(route.Path) {
			route.Parameters = append(route.Parameters, templates.APIParameter(parameter))
		}
		routes = append(routes, route)
	}
	return routes
}

func (p *Portal) apiGuide(r *request) error {
	guide := templates.APIGuide{Routes: p.apiRoutes(r), OpenAPI: openAPIPath, RequestsPerSecond: requestsPerSecond, Burst: requestBurst}
	return r.render(templates.API(r.frame(), guide))
}

func (p *Portal) apiRoot(r *request) error {
	origin, routes := r.frame().Origin, p.apiRoutes(r)
	root := api.Root{OpenAPI: origin + openAPIPath, Demo: p.cfg.Demo}
	for _, route := range routes {
		root.Routes = append(root.Routes, api.Route{Path: route.Path, Summary: route.Summary, Example: origin + cmp.Or(route.Example, listOf(route, routes))})
	}
	return sendJSON(r, root)
}

// listOf stands in for the example of a route that has nothing to show yet, since programs expect
// one that works. It is the list that the route belongs to, or else the front page.
func listOf(route templates.APIRoute, routes []templates.APIRoute) string {
	list, _, _ := strings.Cut(route.Path, "/{")
	if slices.ContainsFunc(routes, func(other templates.APIRoute) bool { return other.Path == list }) {
		return list
	}
	return twin{path: link.Home}.apiPath()
}
