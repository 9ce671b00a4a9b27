package command

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

func (c *call) waiting(ctx context.Context) error {
	w, err := c.ops.Waiting(ctx, c.actor)
	if err != nil {
		return err
	}
	if len(w.Complaints)+len(w.RankRequests) == 0 {
		c.say("no report and no request for a rank is waiting")
	}
	for _, r := range w.Complaints {
		c.sayf("report %d of %s, by %s, about %s: %s", r.ID, r.At.Format(time.DateOnly), r.Reporter, r.About, r.Text)
	}
	for _, r := range w.RankRequests {
		c.sayf("%s asks for a rank for server %d (%s): %s", r.Owner, r.ServerID, r.ServerName, r.RankNote)
	}
	if w.Rebuilding {
		c.sayf("totals and ratings are being recomputed: %d of %d matches", w.Rebuilt, w.Matches)
	}
	return nil
}

func (c *call) closeReport(ctx context.Context) error {
	return c.withNumber("report", "report %d is closed", func(id int64) error { return c.ops.CloseComplaint(ctx, c.actor, id) })
}

func (c *call) tempBan(ctx context.Context) error {
	length, err := model.ParseLength(c.args[1])
	if err != nil {
		return err
	}
	banned, err := c.ops.BanFor(ctx, c.actor, c.args[0], length, c.rest(2))
	return c.sayBanned(banned, " for "+model.Length(length), err)
}

func (c *call) banCheater(ctx context.Context) error {
	banned, err := c.ops.BanCheater(ctx, c.actor, c.args[0], c.rest(1))
	return c.sayBanned(banned, " for cheating, and their matches will count for nobody", err)
}

func (c *call) unvoid(ctx context.Context) error {
	err := c.withNumber("match", "match %d is no longer void", func(id int64) error { return c.ops.UnvoidMatch(ctx, c.actor, id) })
	if id, _ := parseID(c.args[0]); err == nil {
		c.sayEventGame(ctx, id)
	}
	return err
}

func (c *call) merge(ctx context.Context) error {
	from, into, err := c.ops.MergeAccounts(ctx, c.actor, c.args[0], c.args[1])
	if err == nil {
		c.sayf("%s is now part of %s, whose recovery code is the one that stays", from.Name, into.Name)
	}
	return err
}

func (c *call) hideEntry(ctx context.Context) error {
	return c.withNumber("log entry", "entry %d is hidden", func(id int64) error { return c.ops.HideEntry(ctx, c.actor, id, c.rest(1)) })
}

func (c *call) showEntry(ctx context.Context) error {
	return c.withNumber("log entry", "entry %d is shown again", func(id int64) error { return c.ops.ShowEntry(ctx, c.actor, id) })
}

func (c *call) hideMatch(ctx context.Context) error {
	return c.withNumber("match", "the texts of match %d are hidden", func(id int64) error { return c.ops.HideMatch(ctx, c.actor, id, c.rest(1)) })
}

func (c *call) showMatch(ctx context.Context) error {
	return c.withNumber("match", "the texts of match %d are shown again", func(id int64) error { return c.ops.ShowMatch(ctx, c.actor, id) })
}

func (c *call) hideName(ctx context.Context) error {
	standIn, err := c.ops.HideName(ctx, c.actor, c.args[0], c.rest(1))
	if err == nil {
		c.sayf("that account is now called %s; %s undoes that", standIn, c.line("showname", standIn))
	}
	return err
}

func (c *call) showName(ctx context.Context) error {
	name, err := c.ops.ShowName(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("that account is called %s, and no name of it is hidden", name)
	}
	return err
}

func (c *call) hidden(ctx context.Context) error {
	hidden, err := c.ops.Hidden(ctx, c.actor)
	if err == nil && len(hidden) == 0 {
		c.say("nothing is hidden")
	}
	for _, h := range hidden {
		what := string(h.Kind)
		if h.Kind == model.HiddenName {
			what = "name of account"
		}
		c.sayf("%s %d: %s", what, h.ID, h.Text)
	}
	return err
}

func (c *call) banServer(ctx context.Context) error {
	return c.withNumber("server", "server %d is banned from the list; if it is ranked, its matches count until it is unranked",
		func(id int64) error { return c.ops.BanServer(ctx, c.actor, id, false, c.rest(1)) })
}

func (c *call) banAddress(ctx context.Context) error {
	return c.withNumber("server", "server %d and all others at its address are banned from the list",
		func(id int64) error { return c.ops.BanServer(ctx, c.actor, id, true, c.rest(1)) })
}

func (c *call) unbanServer(ctx context.Context) error {
	return c.withNumber("server", "server %d and its address are no longer banned", func(id int64) error { return c.ops.UnbanServer(ctx, c.actor, id) })
}

func (c *call) declineRank(ctx context.Context) error {
	return c.withNumber("server", "server %d stays unranked", func(id int64) error { return c.ops.DeclineRank(ctx, c.actor, id, c.rest(1)) })
}

func (c *call) disown(ctx context.Context) error {
	return c.withNumber("server", "server %d has no owner, and can be claimed", func(id int64) error { return c.ops.DisownServer(ctx, c.actor, id) })
}

func (c *call) joinServers(ctx context.Context) error {
	kept, ok := parseID(c.args[1])
	if !ok {
		return errNoNumber("server")
	}
	return c.withNumber("server", "server %d has retired, and the other has its history",
		func(id int64) error { return c.ops.JoinServers(ctx, c.actor, kept, id) })
}

// withNumber does something to what the first argument numbers, and then says done, whose one verb takes that number.
func (c *call) withNumber(what, done string, do func(id int64) error) error {
	id, ok := parseID(c.args[0])
	if !ok {
		return errNoNumber(what)
	}
	err := do(id)
	if err == nil {
		c.sayf(done, id)
	}
	return err
}

func errNoNumber(what string) error {
	return invalid("a %s is named by its number, as the portal shows it", what)
}
