package portal

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// blank is a place in an example's path for something that the site has.
var blank = regexp.MustCompile(`{\w+}`)

// samples returns the part of a path that fills each blank on this site, or "" while nothing does.
func (p *Portal) samples(ctx context.Context) (map[string]string, error) {
	number := func(id int64) string {
		if id == 0 {
			return ""
		}
		return strconv.FormatInt(id, 10)
	}
	s, err := p.league.Samples(ctx)
	samples := map[string]string{
		"{player}": link.Segment(s.Players[0]), "{rival}": link.Segment(s.Players[1]), "{clan}": link.Segment(s.Clan), "{map}": link.Segment(s.Map),
		"{match}": number(s.MatchID), "{server}": number(s.ServerID), "{entry}": number(s.EntryID),
	}
	for name, sample := range map[string]func(context.Context) (string, error){
		"{event}":   p.sampleEvent,
		"{pairing}": p.samplePairing,
		"{series}": func(ctx context.Context) (string, error) {
			id, err := p.league.SampleSeries(ctx)
			return number(id), err
		},
	} {
		if err == nil {
			samples[name], err = sample(ctx)
		}
	}
	return samples, err
}

// filled returns an example's address with samples in its blanks, or "" if one is missing.
func filled(example string, samples map[string]string) string {
	if slices.ContainsFunc(blank.FindAllString(example, -1), func(name string) bool { return samples[name] == "" }) {
		return ""
	}
	return link.API + blank.ReplaceAllStringFunc(example, func(name string) string { return samples[name] })
}

// apiRoutes describes every route, with an example if the site has something for it to show.
func (p *Portal) apiRoutes(r *request) (routes []templates.APIRoute) {
	samples, err := p.samples(r.ctx)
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
