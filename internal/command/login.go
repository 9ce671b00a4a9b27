package command

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
)

func (c *call) login(ctx context.Context) error {
	if c.lobby == nil {
		return c.loginFor(ctx)
	}
	if len(c.args) > 0 {
		c.advise("type " + c.line("login") + " alone, and then type the code that it shows on the portal")
		return invalid("login takes nothing more in the lobby")
	}
	made, err := c.ops.MakeSignInCode(ctx, c.actor)
	if err != nil {
		return err
	}
	c.sayCode(made, c.lobby.portalPage("/login"))
	c.say("give it to nobody, and type it nowhere else: whoever has it can act as you")
	return nil
}

func (c *call) loginFor(ctx context.Context) error {
	if len(c.args) == 0 {
		return invalid("login needs the name of the account to sign in as")
	}
	made, err := c.ops.MakeSignInCodeFor(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayCode(made, "the portal's /login page")
	}
	return err
}

func (c *call) sayCode(made ops.SignInCode, where string) {
	level := "a player"
	if made.Role&ops.Appointed != 0 {
		level = "staff"
	}
	c.sayf("to sign %s in as %s, type this code: %s", made.Name, level, made.Code)
	c.sayf("at %s, within %s", where, model.Plural(int(ops.SignInCodeLife.Minutes()), "minute"))
}

// portalPage says where one of the portal's pages is, as exactly as the settings allow.
func (l *Lobby) portalPage(path string) string {
	if l.cfg.PortalURL != nil && l.cfg.PortalURL() != "" {
		return l.cfg.PortalURL() + path
	}
	return "the portal's " + path + " page"
}

// TellOfSignIns tells a visitor who has just passed a key of the new sign-ins to their account.
// It may wait for the database. If that is away, their next login tells them.
func (l *Lobby) TellOfSignIns(ctx context.Context, session *presence.Session) {
	news, err := l.cfg.Ops.SignIns().News(ctx, session.Actor())
	if err != nil || len(news) == 0 {
		return
	}
	var others string
	if len(news) > 1 {
		others = ", and " + model.Plural(len(news)-1, "time") + " before"
	}
	session.Tell(news[0].News() + others)
	session.Tell("if that was not you, type /servcmd login, and sign out everywhere")
}
