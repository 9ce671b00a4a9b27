package portal

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// DemoUser is a kind of user that any visitor of a demo may try.
type DemoUser struct {
	Kind, About string
	// Enter returns a sign-in code, and for the owner's level also the recovery code.
	Enter func(context.Context) (code, recoveryCode string, err error)
}

// demoRoutes is empty unless the portal is a demo's.
func (p *Portal) demoRoutes() []guarded {
	if len(p.demoUsers()) == 0 {
		return nil
	}
	return []guarded{{path: link.LoginDemo, right: ops.ToSignIn, submit: p.signInToDemo}}
}

func (p *Portal) demoUsers() []DemoUser {
	if !p.cfg.Demo {
		return nil
	}
	return p.cfg.DemoUsers
}

// demoButtons gives the browser the token that the buttons need.
func (p *Portal) demoButtons(r *request) (buttons []templates.Option) {
	for _, user := range p.demoUsers() {
		buttons = append(buttons, templates.Option{Value: user.Kind, Label: user.About})
	}
	if len(buttons) > 0 && r.jar != nil && r.token == "" {
		r.newToken()
	}
	return buttons
}

func (p *Portal) signInToDemo(r *request) error {
	i := slices.IndexFunc(p.demoUsers(), func(user DemoUser) bool { return user.Kind == r.field("kind") })
	if i < 0 {
		return model.Errorf(model.Invalid, "the demo has no such kind of user")
	}
	code, recoveryCode, err := p.demoUsers()[i].Enter(r.ctx)
	if err != nil {
		return err
	}
	visit, err := p.beginSignIn(r, code)
	if r.err = err; err == nil && recoveryCode != "" {
		r.err = p.ops.SignIns().Unlock(r.ctx, visit, recoveryCode)
	}
	return r.done(r.next(startOf(visit.Actor)), "You are signed in as "+visit.Actor.Name+". Change what you like: nothing here is real.")
}
