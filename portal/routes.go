package portal

import (
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/compress"
	"github.com/gofiber/fiber/v2/middleware/cors"
	"github.com/gofiber/fiber/v2/middleware/etag"
	"github.com/gofiber/fiber/v2/middleware/helmet"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/static"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// contentPolicy has no connect-src, so no script can send the key that /join makes. Only [request.renderLive] adds one.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const (
	healthPath  = "/healthz"
	openAPIPath = link.API + "/openapi.json"
)

// A twin is a page and the API route that holds the same data.
type twin struct {
	path       string
	page, json handler
	// summary and example describe the route at the API's root.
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
	return []twin{
		{link.Home, p.homePage, p.homeJSON, "Live servers, the latest matches and the top of each ladder", "/home"},
		{link.Leaderboard, p.leaderboardPage, p.leaderboardJSON, "A ladder or a totals board", "/leaderboard?by=frags&period=7d"},
		{"/players/:name", p.playerPage, p.playerJSON, "A player's totals, ratings and rivals", "/players/pix"},
		{"/players/:name/vs/:other", p.versusPage, p.versusJSON, "Two players head to head", "/players/pix/vs/miu"},
		{link.Clans, p.clansPage, p.clansJSON, "All clans", "/clans"},
		{link.Clans + "/:tag", p.clanPage, p.clanJSON, "A clan's members, rating and record", "/clans/SW"},
		{link.Matches, p.matchesPage, p.matchesJSON, "Matches, newest first", "/matches?ladder=insta&limit=5"},
		{link.Matches + "/:id", p.matchPage, p.matchJSON, "One match", "/matches/1"},
		{link.Servers, p.serversPage, p.serversJSON, "All game servers, busiest first", "/servers"},
		{link.Servers + "/:id", p.serverPage, p.serverJSON, "A server's state, scoreboard and history", "/servers/1"},
		{link.Maps, p.mapsPage, p.mapsJSON, "The maps that are played", "/maps?sort=players"},
		{link.Maps + "/:name", p.mapPage, p.mapJSON, "A map's history, best players and records", "/maps/turbine"},
		{link.Log, p.logPage, p.logJSON, "The public log, newest first", "/log?kind=clan"},
		{link.Log + "/:id", p.logEntryPage, p.logEntryJSON, "One entry of the log", "/log/1"},
		{link.Search, p.searchPage, p.searchJSON, "Players, clans, servers and maps by part of a name", "/search?q=pi"},
	}
}

func (p *Portal) addMiddleware() {
	const halfYear = 180 * model.SecondsPerDay
	p.app.Use(
		recover.New(recover.Config{EnableStackTrace: true, StackTraceHandler: func(_ *fiber.Ctx, cause any) {
			p.cfg.Logger.Error("a page panicked", "cause", cause, "stack", string(debug.Stack()))
		}}),
		helmet.New(helmet.Config{
			ContentSecurityPolicy:     contentPolicy,
			ReferrerPolicy:            "same-origin", // the CSRF middleware checks it
			XFrameOptions:             "DENY",
			CrossOriginResourcePolicy: "cross-origin", // others may embed what is public, and are sent no cookies
			HSTSMaxAge:                halfYear,       // sent over HTTPS only
			HSTSExcludeSubdomains:     true,
		}),
		func(c *fiber.Ctx) error {
			p.requests.Add(1)
			c.Set(fiber.HeaderCacheControl, "no-cache") // keep it, but check the ETag each time
			return c.Next()
		},
	)
	p.app.Use(link.API, cors.New(cors.Config{AllowMethods: "GET,HEAD", ExposeHeaders: "ETag,Retry-After"}))
	p.app.Use([]string{link.Log, link.API + link.Log}, func(c *fiber.Ctx) error {
		c.Set("X-Robots-Tag", "noindex, noarchive")
		return c.Next()
	})
	p.app.Use(
		p.throttle,
		compress.New(compress.Config{
			Level: compress.LevelBestSpeed,
			Next:  func(c *fiber.Ctx) bool { return strings.HasSuffix(c.Path(), ".woff2") }, // compressed already
		}),
		etag.New(etag.Config{Weak: true}), // weak, as it holds for every compression of the body
		p.recognise,
	)
}

func (p *Portal) addRoutes() {
	p.app.Get(static.Prefix+":file", sendStatic)
	p.app.Get("/favicon.ico", func(c *fiber.Ctx) error { return c.Redirect(static.Path("icon.png")) })
	p.app.Get("/robots.txt", func(c *fiber.Ctx) error { return c.SendString(robots) })
	p.app.Get(healthPath, p.handle(p.health))

	p.addGuardedRoutes()
	for _, t := range p.twins() {
		p.app.Get(t.path, p.handle(p.followRenames(t.page)))
		p.app.Get(t.apiPath(), p.handle(p.followRenames(t.json)))
	}
	p.app.Get(link.Live, p.handle(p.homeLive))
	p.app.Get(link.Live+link.Servers+"/:id", p.handle(p.serverLive))
	p.addIntegrationRoutes()
	p.app.Get("/players/:name/vs", p.handle(p.chooseOpponent))
	p.app.Get(link.Join, p.handle(p.joinPage))
	p.app.Post(link.Join, p.handle(p.joinPage))
	p.app.Get(link.Login, p.handle(p.loginPage))
	p.app.Post(link.Login, checkOrigin, p.handle(p.loginAttempt))
	p.app.Get(link.Rules, p.handle(hostsPage(templates.Rules)))
	p.app.Get(link.Contact, p.handle(hostsPage(templates.Contact)))
	p.app.Get(link.Privacy, p.handle(hostsPage(templates.Privacy)))
	p.app.Get(link.Feed, p.handle(p.followRenames(p.feed)))
	p.app.Get(link.API, p.handle(p.apiRoot))
	p.app.Get(openAPIPath, func(c *fiber.Ctx) error { return c.Type("json", "utf-8").SendString(api.OpenAPI) })
}

// robots keeps crawlers out of the log, which has chat, and out of filters and pairings, whose number has no end.
const robots = "User-agent: *\nDisallow: /*?\nDisallow: /players/*/vs/\nDisallow: /api/\nDisallow: /log\nDisallow: /live\n"

func sendStatic(c *fiber.Ctx) error {
	file, ok := static.Lookup(c.Path())
	if !ok {
		return fiber.ErrNotFound
	}
	if file.Path == c.Path() {
		c.Set(fiber.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	c.Set(fiber.HeaderContentType, file.ContentType)
	return c.Send(file.Body)
}

// health answers 200 while the database does.
func (p *Portal) health(r *request) error {
	if err := p.league.Ping(r.ctx); err != nil {
		return err
	}
	return r.c.SendString("ok\n")
}

// placeholder is a part of a route as Fiber writes it.
var placeholder = regexp.MustCompile(`:(\w+)`)

func (p *Portal) apiRoot(r *request) error {
	origin := r.frame().Origin
	root := api.Root{OpenAPI: origin + openAPIPath, Demo: p.cfg.Demo}
	for _, t := range p.twins() {
		root.Routes = append(root.Routes, api.Route{Path: placeholder.ReplaceAllString(t.apiPath(), "{$1}"), Summary: t.summary, Example: origin + link.API + t.example})
	}
	return sendJSON(r, root)
}
