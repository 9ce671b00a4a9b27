package account

import (
	"context"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Stats gives the stats command its figures.
type Stats interface {
	// Figures returns those of the account with that name, ignoring case, or model.NotFound.
	Figures(ctx context.Context, name string) (Figures, error)
}

// Figures sums up an account's matches on ranked servers.
type Figures struct {
	Name      string
	Totals    model.Totals
	Standings []view.Standing
}

// NeedsDatabase reports whether [Service.Shell] uses the store for that verb. Help and a mistyped verb should make no database.
func NeedsDatabase(verb string) bool {
	cmd, ok := commandNamed(verb)
	return ok && cmd.who&operator != 0 && cmd.name != "help"
}

// ShellHelp returns the usage and the meaning of each command that the operator has.
func ShellHelp() []string {
	var lines []string
	for _, cmd := range commands() {
		if cmd.who&operator != 0 {
			lines = append(lines, cmd.synopsis(), "    "+cmd.help)
		}
	}
	return lines
}

func (c *call) help(context.Context) error {
	if len(c.args) == 1 {
		cmd, err := c.lookUp(c.args[0])
		if err != nil {
			return err
		}
		c.sayAll(c.line(cmd.synopsis()), cmd.help)
		return nil
	}
	if c.session == nil {
		c.sayAll(ShellHelp()...)
		return nil
	}
	var common, adminOnly []string
	for _, cmd := range commands() {
		switch {
		case cmd.who&c.role() == 0:
		case cmd.who == admins:
			adminOnly = append(adminOnly, cmd.name)
		default:
			common = append(common, cmd.name)
		}
	}
	c.say("commands: " + strings.Join(common, ", "))
	if len(adminOnly) > 0 {
		c.say("as an admin: " + strings.Join(adminOnly, ", "))
	}
	c.sayf("type /servcmd before each; %s explains one", c.line("help", "COMMAND"))
	return nil
}

func (c *call) whoami(ctx context.Context) error {
	if c.who.Account == "" {
		c.whoamiGuest()
		return nil
	}
	reply := "you are " + c.who.Account
	if c.who.AccountID != 0 {
		account, err := c.cfg.Store.AccountByName(ctx, c.who.Account)
		if err != nil {
			return err
		}
		if account.ClanID != 0 {
			reply += " of clan " + account.ClanTag
		}
	}
	if c.who.Admin {
		reply += ", an admin"
	}
	c.sayf("%s (client number %d)", reply, c.session.visitor.ClientNum())
	return nil
}

func (c *call) whoamiGuest() {
	c.sayf("you are a guest (client number %d); if you have an account, type %s", c.session.visitor.ClientNum(), c.lines.Test())
	if name, err := ParseName(c.who.Gauth); err == nil {
		c.sayf("gauth knows you as %s; to register that name, type:", name.Display)
		c.sayAll(c.steps(name.Display, "")...)
		return
	}
	c.sayAll(c.HowToRegister(c.session.Nick())...)
}

func (c *call) stats(ctx context.Context) error {
	name := c.arg(0)
	if name == "" {
		if name = c.who.Account; name == "" {
			c.advise("type " + c.line("stats", "NAME"))
			return model.Errorf(model.NotFound, "you are a guest, and have no stats of your own")
		}
	}
	f, err := c.cfg.Stats.Figures(ctx, name)
	if err != nil {
		return err
	}
	t := f.Totals
	if t.Matches == 0 {
		c.sayf("%s has no matches on ranked servers yet", f.Name)
		return nil
	}
	c.sayf("%s: matches %d, wins %d, frags %d, deaths %d, flags %d", f.Name, t.Matches, t.Wins, t.Frags, t.Deaths, t.Flags)
	ratings := make([]string, len(f.Standings))
	for i, r := range f.Standings {
		place := "unranked"
		if r.Rank != 0 {
			place = fmt.Sprint("#", r.Rank)
		}
		ratings[i] = fmt.Sprintf("%s %d (%s)", r.Ladder.Title(), r.Rating, place)
	}
	if len(ratings) > 0 {
		c.say(strings.Join(ratings, ", "))
	}
	return nil
}
