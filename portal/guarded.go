package portal

import (
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates/link"
)

// A guarded route is one that takes a right. Every route that changes anything is one.
type guarded struct {
	path  string
	right ops.Right
	// page answers GET, and is shown again when submit refuses what was typed. submit answers POST. Either may be nil.
	page, submit handler
}

// guardedRoutes is the table of them all.
func (p *Portal) guardedRoutes() []guarded {
	return slices.Concat(
		p.signInRoutes(),
		p.demoRoutes(),
		p.siteRoutes(),
		p.accountRoutes(), p.memberRoutes(), p.leaderRoutes(),
		p.consoleRoutes(),
		p.reportRoutes(),
		p.serverOwnerRoutes(),
		p.tournamentRoutes(), p.seriesRoutes(), p.playRoutes(),
	)
}

func (p *Portal) addGuardedRoutes() {
	for _, g := range p.guardedRoutes() {
		if g.page != nil {
			p.app.Get(g.path, p.handle(g.admit(g.page)))
		}
		if g.submit != nil {
			p.app.Post(g.path, checkOrigin, p.checkToken, p.handle(g.admit(g.change)))
		}
	}
}

var errPlainHTTP = model.Errorf(model.Forbidden, "this connection is plain HTTP, on which nobody can be signed in")

func (p *Portal) checkToken(c *fiber.Ctx) error {
	if j := p.jarOf(c); j != nil {
		return j.protect(c)
	}
	return errPlainHTTP
}

// admit runs next for a visitor who has the route's right, and sends one who could get it to where they can.
// The operation checks the right again, against the database.
func (g guarded) admit(next handler) handler {
	return func(r *request) error {
		keepPrivate(r.c)
		if failure, ok := r.c.Locals(localFailure).(error); ok {
			return failure
		}
		var returnTo string
		if g.page != nil {
			returnTo = string(r.c.Request().URI().RequestURI())
		}
		switch {
		case r.actor.May(g.right):
			return next(r)
		case r.actor.Role == ops.Guest:
			return r.c.Redirect(link.To(link.Login).With(nextField, returnTo).String(), fiber.StatusSeeOther)
		case r.actor.MayAsOwner(g.right):
			return r.c.Redirect(link.To(link.Unlock).With(nextField, returnTo).String(), fiber.StatusSeeOther)
		case r.actor.Role == ops.Player && g.right.Roles()&ops.Appointed != 0:
			return model.Errorf(model.Forbidden, "this is for the staff, who sign in with their admin key and not the everyday one")
		}
		return model.Errorf(model.Forbidden, "your role does not allow that")
	}
}

func (g guarded) change(r *request) error { return r.attempt(g.submit, g.page) }
