package portal

import (
	"runtime/debug"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/compress"
	"github.com/gofiber/fiber/v2/middleware/cors"
	"github.com/gofiber/fiber/v2/middleware/etag"
	"github.com/gofiber/fiber/v2/middleware/helmet"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"github.com/sauerworld/sauerworld/internal/model"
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
		noteSize,
		p.recognise,
	)
}

func (p *Portal) addRoutes() {
	p.app.Get(static.Prefix+":file", sendStatic)
	p.app.Get("/favicon.ico", func(c *fiber.Ctx) error { return c.Redirect(static.Path("icon.png")) })
	p.app.Get("/robots.txt", func(c *fiber.Ctx) error { return c.SendString(robots) })
	p.app.Get(healthPath, p.handle(p.health))

	p.addGuardedRoutes()
	p.addTournamentRoutes()
	p.addPlayRoutes()
	p.addExportRoutes()
	p.addTwins()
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
}

// robots keeps crawlers out of the log, which has chat, and out of filters and pairings, whose number has no end.
const robots = "User-agent: *\nDisallow: /*?\nDisallow: /players/*/vs/\nDisallow: /api/\nDisallow: /log\nDisallow: /live\nDisallow: /matches.csv\n"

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

// health answers 200 while the database can be read and written.
func (p *Portal) health(r *request) error {
	if err := p.league.Ping(r.ctx); err != nil {
		p.unavailable.Add(1)
		r.c.Set(fiber.HeaderCacheControl, "no-store")
		return r.c.Status(fiber.StatusServiceUnavailable).SendString(model.MessageOf(err) + "\n")
	}
	return r.c.SendString("ok\n")
}
