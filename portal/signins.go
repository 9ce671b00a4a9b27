package portal

import (
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) signInsPage(r *request) error {
	return r.render(templates.SignIns(r.frame(), ask(r, p.ops.SignIns().List, r.actor), r.visit.ID))
}

func (p *Portal) endSignIns(r *request) error {
	if r.field("id") == "all" {
		return r.signedOut(p.ops.SignIns().EndAll(r.ctx, r.actor), "You are signed out everywhere.")
	}
	id, err := strconv.ParseInt(r.field("id"), 10, 64)
	if err != nil {
		return model.Errorf(model.Invalid, "choose a sign-in to end")
	}
	r.err = p.ops.SignIns().End(r.ctx, r.actor, id)
	return r.done(link.SignIns, "That browser is signed out.")
}

func (p *Portal) signOut(r *request) error {
	return r.signedOut(p.ops.SignIns().End(r.ctx, r.actor, r.visit.ID), "You are signed out.")
}

// signedOut takes the browser's cookies away, unless its sign-in could not be ended.
func (r *request) signedOut(err error, notice string) error {
	if err != nil {
		return err
	}
	r.jar.drop(r.c, signInCookie, tokenCookie)
	return r.done(link.Home, notice)
}

func (p *Portal) unlockPage(r *request) error {
	return r.render(templates.Unlock(r.frame(), r.next(""), ops.OwnerLife))
}

func (p *Portal) unlock(r *request) error {
	r.err = blame("code", p.ops.SignIns().Unlock(r.ctx, r.visit, r.field("code")))
	return r.done(r.next(link.Account), "Your account is unlocked for "+model.Plural(int(ops.OwnerLife.Minutes()), "minute")+".")
}

// The marks by which browsers and systems are known, each with its name. Most browsers
// also claim to be those below them.
var (
	browserMarks = [][2]string{{"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"}, {"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"}}
	systemMarks  = [][2]string{{"Android", "Android"}, {"iPhone", "iOS"}, {"iPad", "iOS"}, {"Windows", "Windows"}, {"Mac OS", "macOS"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"}}
)

// browserOf names a browser well enough to tell one's own sign-ins apart. Nothing of the header itself is kept.
func browserOf(userAgent string) string {
	first := func(marks [][2]string, otherwise string) string {
		for _, mark := range marks {
			if strings.Contains(userAgent, mark[0]) {
				return mark[1]
			}
		}
		return otherwise
	}
	return first(browserMarks, "A browser") + " on " + first(systemMarks, "an unknown system")
}
