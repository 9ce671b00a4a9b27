package command

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

func (c *call) next(ctx context.Context) error {
	own, err := c.ops.Tournaments().UnfinishedOf(ctx, c.actor.AccountID)
	if err == nil && len(own) == 0 {
		c.say("you are in no event that is open or running; for those that are, type " + c.line("events"))
	}
	for _, t := range own {
		lines, _ := c.lobby.nextIn(t, c.actor.AccountID)
		c.sayAll(lines...)
	}
	return err
}

// sayNextAfter tells the actor how they stand in an event, unless their change to it has failed. It returns that failure.
func (c *call) sayNextAfter(ctx context.Context, id int64, failure error) error {
	if failure != nil {
		return failure
	}
	if t, err := c.ops.Tournaments().Get(ctx, id); err == nil {
		lines, _ := c.lobby.nextIn(t, c.actor.AccountID)
		c.sayAll(lines...)
	} else {
		c.say("done")
	}
	return nil
}

// TellOfEvents tells a player who has just been recognised of what their events wait for them to do.
func (l *Lobby) TellOfEvents(ctx context.Context, session *presence.Session) {
	accountID := session.Actor().AccountID
	own, _ := l.cfg.Ops.Tournaments().UnfinishedOf(ctx, accountID) // It is only a reminder.
	for _, t := range own {
		if lines, due := l.nextIn(t, accountID); due {
			each(session.Tell, lines...)
		}
	}
}

// nextIn says how an account stands in an event, and whether the event waits for it.
func (l *Lobby) nextIn(t *tournament.Tournament, accountID int64) (lines []string, due bool) {
	own, number := t.EntrantOf(accountID), strconv.FormatInt(t.ID, 10)
	switch teams := t.InvitationsTo(accountID); {
	case len(teams) > 0:
		lines, due = []string{teams[0].Name() + " has invited you; to join, type /servcmd enter " + number}, true
	case own == nil:
		lines = []string{"you have not entered"}
	case own.Status != model.EntrantIn:
		lines = []string{"you are out (" + string(own.Status) + ")"}
	case t.Bracket == nil:
		lines, due = l.beforeStart(t, own)
	case t.Next(own.ID) == nil && t.Bracket.Entrant(own.ID).Out:
		lines = []string{"you have played your last game"}
	case t.Next(own.ID) == nil:
		lines = []string{"you wait for the other games to end"}
	default:
		lines, due = l.nextGame(t, own, t.Next(own.ID))
	}
	lines[0] = t.Title + ": " + lines[0]
	return lines, due
}

func (l *Lobby) beforeStart(t *tournament.Tournament, own *model.Entrant) (lines []string, due bool) {
	lines = []string{"you have entered, and it starts at " + tournament.Time(t.StartsAt)}
	if lacking := t.TeamSize - own.Available(); lacking > 0 {
		lines = append(lines, "your team needs "+model.Plural(lacking, "more player")+": the captain invites them at "+l.portalPage(t.Path()))
	}
	switch {
	case t.CheckIn == 0:
	case own.CheckedIn:
		lines = append(lines, "you are checked in")
	case t.CheckInOpen(l.cfg.Ops.Tournaments().Now()):
		return append(lines, "check-in is open: type /servcmd checkin"), true
	default:
		lines = append(lines, "from "+tournament.Time(t.CheckInOpensAt())+", check in with /servcmd checkin")
	}
	return lines, false
}

func (l *Lobby) nextGame(t *tournament.Tournament, own *model.Entrant, p *bracket.Pairing) (lines []string, due bool) {
	if !p.Known() {
		return []string{p.Round.Name + ", against an opponent who is not known yet"}, false
	}
	now, side, opponent := l.cfg.Ops.Tournaments().Now(), p.Side(own.ID), t.NameOf(p.Opponent(own.ID))
	heading := fmt.Sprintf("%s against %s, best of %d", p.Round.Name, opponent, p.BestOf())
	if len(p.Games) > 0 {
		heading += fmt.Sprintf(", %d : %d so far", p.Wins[side], p.Wins[1-side])
	}
	v := p.Veto(now)
	var until string
	if !v.Deadline.IsZero() {
		until = " within " + model.Length(v.Deadline.Sub(now))
	}
	switch {
	case now.Before(p.ReadyAt):
		return []string{heading, "it is put off until " + tournament.Time(p.ReadyAt)}, false
	case v.Turn == own.ID:
		return []string{heading, "type /servcmd strike MAP" + until + ", with one of: " + strings.Join(unstruck(v), " ")}, true
	case !v.Done():
		return []string{heading, opponent + " is to strike" + until + "; to look again, type /servcmd next"}, true
	}
	maps := "any map"
	if len(v.Left) > 0 {
		maps = strings.Join(v.Left, ", then ")
	}
	return []string{heading, "play a rated game of " + t.Mode.String() + " on a ranked server, on " + maps}, true
}

func unstruck(v bracket.Veto) []string {
	return slices.DeleteFunc(slices.Clone(v.Drawn), func(name string) bool {
		return slices.ContainsFunc(v.Struck, func(s bracket.Struck) bool { return s.Map == name })
	})
}
