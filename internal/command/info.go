package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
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

func (c *call) help(context.Context) error {
	if len(c.args) == 1 {
		cmd, err := c.lookUp(c.args[0])
		if err != nil {
			return err
		}
		c.sayAll(c.line(cmd.synopsis()), cmd.help)
		return nil
	}
	if c.inShell() {
		c.sayAll(ShellHelp()...)
		return nil
	}
	var common, staffOnly []string
	for _, cmd := range commands() {
		switch {
		case cmd.who&c.actor.Role == 0, cmd.notInLobby:
		case cmd.who&ops.Player == 0:
			staffOnly = append(staffOnly, cmd.name)
		default:
			common = append(common, cmd.name)
		}
	}
	c.say("commands: " + strings.Join(common, ", "))
	if len(staffOnly) > 0 {
		c.sayf("as %s: %s", c.actor.Office().Title(), strings.Join(staffOnly, ", "))
	}
	c.sayf("type /servcmd before each; %s explains one", c.line("help", "COMMAND"))
	return nil
}

func (c *call) whoami(ctx context.Context) error {
	if c.actor.Role == ops.Guest {
		c.whoamiGuest()
		return nil
	}
	reply := "you are " + c.actor.Name
	if c.actor.AccountID != 0 {
		accounts, err := c.lobby.cfg.Store.AccountsByID(ctx, []int64{c.actor.AccountID})
		if err != nil {
			return err
		}
		if own := accounts[c.actor.AccountID]; own.ClanID != 0 {
			reply += " of clan " + own.ClanTag
		}
	}
	if c.actor.Role&ops.Appointed != 0 {
		reply += ", " + c.actor.Office().Title()
	}
	c.sayf("%s (client number %d)", reply, c.session.ClientNum())
	return nil
}

func (c *call) whoamiGuest() {
	c.sayf("you are a guest (client number %d); if you have an account, type %s", c.session.ClientNum(), c.lines.Test())
	if name, err := account.ParseName(c.actor.Gauth); err == nil {
		c.sayf("gauth knows you as %s; to register that name, type:", name.Display)
		c.sayAll(steps(c.lines, name.Display, "")...)
		return
	}
	c.sayAll(c.lobby.HowToRegister(c.actor.Nick)...)
}

func (c *call) stats(ctx context.Context) error {
	name := c.arg(0)
	if name == "" {
		if name = c.actor.Name; name == "" {
			c.advise("type " + c.line("stats", "NAME"))
			return model.Errorf(model.NotFound, "you are a guest, and have no stats of your own")
		}
	}
	f, err := c.lobby.cfg.Stats.Figures(ctx, name)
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
