package portal

import (
	"crypto/rand"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// Signing in takes two steps. The first only looks the code up and says whose it is, so that nobody
// is tricked into using another's account. It also hands out the token, which the second step needs.

func (p *Portal) signInRoutes() []guarded {
	return []guarded{
		{path: link.LoginConfirm, right: ops.ToSignIn, submit: p.signIn},
		{path: link.Logout, right: ops.ToUseAccount, submit: p.signOut},
		{path: link.SignIns, right: ops.ToUseAccount, page: p.signInsPage, submit: p.endSignIns},
		{path: link.Unlock, right: ops.ToUseAccount, page: p.unlockPage, submit: p.unlock},
	}
}

func (p *Portal) loginPage(r *request) error {
	keepPrivate(r.c)
	buttons := p.demoButtons(r)
	frame := r.frame()
	return r.render(templates.Login(frame, templates.LoginSteps{
		Safe: r.jar != nil, Connect: templates.Connect(frame.Host, p.cfg.LobbyPort), Next: r.next(""), CodeLife: ops.SignInCodeLife, DemoUsers: buttons,
	}))
}

func (p *Portal) loginAttempt(r *request) error { return r.attempt(p.showHolder, p.loginPage) }

func (p *Portal) showHolder(r *request) error {
	if r.jar == nil {
		return errPlainHTTP
	}
	holder, err := p.ops.SignIns().Holder(r.ctx, r.actor, r.field("code"))
	if err != nil {
		return blame("code", err)
	}
	r.newToken()
	return r.render(templates.LoginAs(r.frame(), templates.Holder{
		Name: holder.Name, Staff: holder.Role&ops.Appointed != 0, Code: r.field("code"), Next: r.next(""),
	}))
}

// newToken gives the browser a token for forms, in place of any that it had.
func (r *request) newToken() {
	keepPrivate(r.c)
	r.token = rand.Text()
	r.jar.set(r.c, tokenCookie, r.token, ops.PlayerLife)
}

func (p *Portal) signIn(r *request) error {
	visit, err := p.beginSignIn(r, r.field("code"))
	if err != nil {
		return err
	}
	return r.done(r.next(startOf(visit.Actor)), "You are signed in as "+visit.Actor.Name+".")
}

// beginSignIn gives the browser a new sign-in, and ends the one that it had.
func (p *Portal) beginSignIn(r *request, code string) (ops.Visit, error) {
	signIns := p.ops.SignIns()
	cookie, ends, err := signIns.Begin(r.ctx, r.actor, code, browserOf(r.c.Get("User-Agent")))
	if err != nil {
		return ops.Visit{}, err
	}
	r.jar.set(r.c, signInCookie, cookie, ends.Sub(p.league.Now()))
	if r.visit.ID != 0 {
		if err := signIns.End(r.ctx, r.actor, r.visit.ID); err != nil {
			return ops.Visit{}, err
		}
	}
	return signIns.Resume(r.ctx, cookie)
}

// startOf returns the page on which an actor begins.
func startOf(a ops.Actor) string {
	if a.Role&ops.Staff != 0 {
		return link.Console
	}
	if a.Role == ops.Organiser {
		return link.Events
	}
	return link.Account
}
