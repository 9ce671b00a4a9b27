package portal

import (
	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/integrations"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// addIntegrationRoutes gives each kind of game server a page with its steps, and its patch.
func (p *Portal) addIntegrationRoutes() {
	for _, kind := range integrations.Servers() {
		p.app.Get(link.Integration(kind.ID), p.handle(func(r *request) error { return r.render(templates.Integration(r.frame(), kind)) }))
		if kind.Patch != "" {
			p.app.Get(kind.PatchPath(), func(c *fiber.Ctx) error { return c.Type("txt", "utf-8").SendString(kind.Patch) })
		}
	}
}
