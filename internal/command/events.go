package command

import (
	"context"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// maxEventsInLobby is as many as the game's console shows at once.
const maxEventsInLobby = 8

func (c *call) events(ctx context.Context) error {
	list, err := c.ops.Tournaments().Unfinished(ctx)
	if err == nil && len(list) == 0 {
		c.say("no event is open or running")
	}
	for i := range list {
		if i == maxEventsInLobby && c.place == inLobby {
			c.sayf("%d more are at %s", len(list)-i, c.lobby.portalPage("/events"))
			break
		}
		t, how := &list[i], "running"
		if t.State == model.TournamentOpen {
			how = "starts at " + tournament.Time(t.StartsAt)
		}
		c.sayf("event %d, %s: %s, %s, %s", t.ID, t.Title, t.Mode, model.Plural(t.EntrantCount, "entrant"), how)
	}
	return err
}

// event returns the event whose number is an argument.
func (c *call) event(ctx context.Context, arg int) (*tournament.Tournament, error) {
	c.advise("for the numbers, type " + c.line("events"))
	id, ok := parseID(c.arg(arg))
	if !ok {
		return nil, invalid("an event is named by its number")
	}
	return c.ops.Tournaments().Get(ctx, id)
}

// ownEvent returns the actor's entrant in the event whose number is an argument. Without that, it is the
// one of their events that fits best. If several do equally, the actor must say which.
func (c *call) ownEvent(ctx context.Context, arg int, fit func(*tournament.Tournament, *model.Entrant) int) (*tournament.Tournament, *model.Entrant, error) {
	var best []*tournament.Tournament
	var err error
	if c.arg(arg) == "" {
		best, err = c.ops.Tournaments().UnfinishedOf(ctx, c.actor.AccountID)
	} else {
		best = make([]*tournament.Tournament, 1)
		best[0], err = c.event(ctx, arg)
	}
	if err != nil {
		return nil, nil, err
	}
	c.advise("to see how you stand, type " + c.line("next"))
	best = slices.DeleteFunc(best, func(t *tournament.Tournament) bool { return t.EntrantOf(c.actor.AccountID) == nil })
	if len(best) == 0 {
		return nil, nil, model.Errorf(model.NotFound, "you have entered no such event")
	}
	score := func(t *tournament.Tournament) int { return fit(t, t.EntrantOf(c.actor.AccountID)) }
	slices.SortStableFunc(best, func(a, b *tournament.Tournament) int { return score(b) - score(a) })
	if len(best) > 1 && score(best[0]) > 0 && score(best[0]) == score(best[1]) {
		return nil, nil, invalid("that fits both event %d and event %d: put the number last", best[0].ID, best[1].ID)
	}
	return best[0], best[0].EntrantOf(c.actor.AccountID), nil
}

// fitIf scores an event for [call.ownEvent].
func fitIf(fits bool) int {
	if fits {
		return 1
	}
	return 0
}

func (c *call) enter(ctx context.Context) error {
	t, err := c.event(ctx, 0)
	if err != nil {
		return err
	}
	c.advise("the event's page is " + c.lobby.portalPage(t.Path()))
	switch teams := t.InvitationsTo(c.actor.AccountID); {
	case len(teams) == 1:
		err = c.ops.Tournaments().Answer(ctx, c.actor, t.ID, teams[0].ID, true)
	case len(teams) > 1:
		err = model.Errorf(model.Conflict, "%d teams have invited you: choose one on the portal", len(teams))
	case t.OfTeams():
		err = model.Errorf(model.Conflict, "%s is for teams, and none has invited you: a captain enters one on the portal", t.Title)
	default:
		_, err = c.ops.Tournaments().Enter(ctx, c.actor, t.ID, "")
	}
	return c.sayNextAfter(ctx, t.ID, err)
}

func (c *call) checkIn(ctx context.Context) error {
	events := c.ops.Tournaments()
	t, own, err := c.ownEvent(ctx, 0, func(t *tournament.Tournament, own *model.Entrant) int {
		return fitIf(t.CheckInOpen(events.Now()) && own.Status == model.EntrantIn && !own.CheckedIn)
	})
	if err != nil {
		return err
	}
	return c.sayNextAfter(ctx, t.ID, events.CheckIn(ctx, c.actor, t.ID, own.ID))
}

func (c *call) strike(ctx context.Context) error {
	events, name := c.ops.Tournaments(), c.args[0]
	t, own, err := c.ownEvent(ctx, 1, func(t *tournament.Tournament, own *model.Entrant) int {
		p := t.Next(own.ID)
		if p == nil {
			return -1
		}
		v := p.Veto(events.Now())
		return fitIf(v.Turn == own.ID) * (1 + fitIf(slices.ContainsFunc(v.Drawn, func(drawn string) bool { return strings.EqualFold(drawn, name) })))
	})
	if err != nil {
		return err
	}
	p := t.Next(own.ID)
	if p == nil {
		return model.Errorf(model.Conflict, "you have no game to come in %s", t.Title)
	}
	if err = events.Strike(ctx, c.actor, t.ID, p.Key, name); err == nil {
		c.sayf("you have struck %s", name)
	}
	return c.sayNextAfter(ctx, t.ID, err)
}

func (c *call) withdraw(ctx context.Context) error {
	t, own, err := c.ownEvent(ctx, 0, func(*tournament.Tournament, *model.Entrant) int { return 0 })
	if err != nil {
		return err
	}
	return c.sayNextAfter(ctx, t.ID, c.ops.Tournaments().Withdraw(ctx, c.actor, t.ID, own.ID))
}

func (c *call) hideTeam(ctx context.Context) error {
	return c.withTeam(ctx, "that team's name is hidden", func(id, entrantID int64) error {
		return c.ops.Tournaments().HideTeamName(ctx, c.actor, id, entrantID, c.rest(2))
	})
}

func (c *call) showTeam(ctx context.Context) error {
	return c.withTeam(ctx, "that team's name is shown again", func(id, entrantID int64) error {
		return c.ops.Tournaments().ShowTeamName(ctx, c.actor, id, entrantID)
	})
}

// withTeam acts on the team that the first two arguments name: an event, and one of the team's players or else its own name.
func (c *call) withTeam(ctx context.Context, done string, act func(id, entrantID int64) error) error {
	t, err := c.event(ctx, 0)
	if err != nil {
		return err
	}
	c.advise()
	at := slices.IndexFunc(t.Entrants, func(e model.Entrant) bool {
		return slices.ContainsFunc(e.Players, func(p model.EntrantPlayer) bool { return strings.EqualFold(p.Name, c.args[1]) })
	})
	if at < 0 {
		at = slices.IndexFunc(t.Entrants, func(e model.Entrant) bool { return strings.EqualFold(e.Name(), c.args[1]) })
	}
	if at < 0 {
		return model.Errorf(model.NotFound, "no team in %s has that player, or that name", t.Title)
	}
	if err = act(t.ID, t.Entrants[at].ID); err == nil {
		c.say(done)
	}
	return err
}

// sayEventGame tells what has become of a match in its event, after a void or the end of one.
func (c *call) sayEventGame(ctx context.Context, matchID int64) {
	// The change is made whether or not this can be read, and the log tells the same.
	games, _ := c.ops.Tournaments().GamesOf(ctx, matchID)
	for _, g := range games {
		c.sayf("in pairing %s of %s, %s", g.Pairing, g.Title, map[model.GameState]string{
			model.GameCounted:  "it counts",
			model.GameVoid:     "it no longer counts, and may have to be played again",
			model.GameUpheld:   "it still counts, since later rounds have been played: the organiser can take those back, and detach it",
			model.GameReplayed: "it stays out, since other games have been played in its place",
		}[g.State])
	}
}
