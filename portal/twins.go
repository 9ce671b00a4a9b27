package portal

import (
	"regexp"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// A twin is a page and the API route that holds the same data.
type twin struct {
	path       string
	page, json handler
	// summary and example describe the route in the API's guide and at its root. The example
	// names nothing itself: it has blanks, such as {player}, for [Portal.samples] to fill.
	summary, example string
}

// apiPath is the route's path under the API's root, which lists routes and so cannot be the front page's twin.
func (t twin) apiPath() string {
	if t.path == link.Home {
		return link.API + "/home"
	}
	return link.API + t.path
}

func (p *Portal) twins() []twin {
	return slices.Concat([]twin{
		{link.Home, p.homePage, p.homeJSON, "Live servers, the latest matches and the top of each ladder", "/home"},
		{link.Leaderboard, p.leaderboardPage, p.leaderboardJSON, "A ladder or a totals board", "/leaderboard?by=frags&period=7d"},
		{"/players/:name", p.playerPage, p.playerJSON, "A player's totals, ratings and rivals", "/players/{player}"},
		{"/players/:name/vs/:other", p.versusPage, p.versusJSON, "Two players head to head", "/players/{player}/vs/{rival}"},
		{link.Clans, p.clansPage, p.clansJSON, "All clans", "/clans"},
		{link.Clans + "/:tag", p.clanPage, p.clanJSON, "A clan's members, rating and record", "/clans/{clan}"},
		{link.Matches, p.matchesPage, p.matchesJSON, "Matches, newest first", "/matches?ladder=insta&limit=5"},
		{link.Matches + "/:id", p.matchPage, p.matchJSON, "One match", "/matches/{match}"},
		{link.Servers, p.serversPage, p.serversJSON, "All game servers, busiest first", "/servers"},
		{link.Servers + "/:id", p.serverPage, p.serverJSON, "A server's state, scoreboard and history", "/servers/{server}"},
		{link.Servers + "/:id/maps", p.serverMapsPage, p.serverMapsJSON, "All maps of a server, most played first", "/servers/{server}/maps"},
		{link.Maps, p.mapsPage, p.mapsJSON, "The maps that are played", "/maps?sort=players"},
		{link.Maps + "/:name", p.mapPage, p.mapJSON, "A map's history, best players and records", "/maps/{map}"},
		{link.Log, p.logPage, p.logJSON, "The public log, newest first", "/log?kind=clan"},
		{link.Log + "/:id", p.logEntryPage, p.logEntryJSON, "One entry of the log", "/log/{entry}"},
		{link.Search, p.searchPage, p.searchJSON, "Players, clans, events, servers and maps by part of a name", "/search?q=a"},
	}, p.careerTwins(), p.seriesTwins(), p.tournamentTwins(), p.playTwins())
}

func (p *Portal) addTwins() {
	for _, t := range p.twins() {
		p.app.Get(t.path, p.handle(p.followRenames(t.page)))
		p.app.Get(t.apiPath(), p.handle(p.followRenames(t.json)))
	}
	p.app.Get(link.APIGuide, p.handle(p.apiGuide))
	p.app.Get(link.API, p.handle(p.apiRoot))
	p.app.Get(openAPIPath, func(c *fiber.Ctx) error { return c.Type("json", "utf-8").SendString(api.OpenAPI()) })
}

// placeholder is a part of a route as Fiber writes it.
var placeholder = regexp.MustCompile(`:(\w+)`)
