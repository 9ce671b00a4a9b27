package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

var (
	enterPace      = pace{model.EventEntered, 20, 1, "entries"}
	teamInvitePace = pace{model.EventTeamInvited, 40, 1, "invitations"}
	teamNamePace   = pace{model.EventTeamRenamed, 5, 1, "new names"}
)

// Enter signs the actor up, and returns the entrant's id. In an event for teams, that is a new team with that name and the actor as its captain.
func (ts Tournaments) Enter(ctx context.Context, actor Actor, id int64, team string) (entrantID int64, err error) {
	err = ts.change(ctx, actor, ToEnterEvents, id, func(q store.Queries, c *tournament.Change) error {
		own, err := actor.account(ctx, q)
		if err != nil {
			return err
		}
		if err := ts.s.checkPace(ctx, q, actor, enterPace); err != nil {
			return err
		}
		if entrantID, err = c.Enter(own, team); err != nil {
			return err
		}
		return checkTeamName(ctx, q, c.Entrant(entrantID))
	})
	return entrantID, err
}

// checkTeamName refuses a team's name that would bring a hidden account's back.
func checkTeamName(ctx context.Context, q store.Queries, e *model.Entrant) error {
	if e.Team == "" {
		return nil
	}
	hidings, err := q.Hidings(ctx, model.HiddenName)
	var hidden model.HiddenNames
	for _, h := range hidings {
		hidden = hidden.With(h.Name)
	}
	if hidden.Mask(e.Team) != e.Team {
		return model.Errorf(model.Invalid, "that has a name in it which the staff have hidden")
	}
	return err
}

// forEntrant commits a change that an entrant's captain may make, or the event's organiser.
func (ts Tournaments) forEntrant(ctx context.Context, actor Actor, id, entrantID int64, change func(store.Queries, *tournament.Change) error) error {
	return ts.change(ctx, actor, ToActForEntrants, id, func(q store.Queries, c *tournament.Change) error {
		if err := actor.mustCaptain(c.Tournament, entrantID); err != nil {
			return err
		}
		return change(q, c)
	})
}

func (a Actor) mustCaptain(t *tournament.Tournament, entrantID int64) error {
	switch {
	case a.Captains(t.Entrant(entrantID)) || a.Organises(t):
		return nil
	case t.OfTeams():
		return refuse(NotAllowed, "", model.Forbidden, "only the team's captain, or the organiser, may do that")
	}
	return refuse(NotAllowed, "", model.Forbidden, "only the entrant, or the organiser, may do that")
}

// RenameTeam gives a team another name, before the start.
func (ts Tournaments) RenameTeam(ctx context.Context, actor Actor, id, entrantID int64, name string) error {
	return ts.forEntrant(ctx, actor, id, entrantID, func(q store.Queries, c *tournament.Change) error {
		if err := ts.checkEntrantsPace(ctx, q, actor, c, teamNamePace); err != nil {
			return err
		}
		if err := c.RenameTeam(entrantID, name); err != nil {
			return err
		}
		return checkTeamName(ctx, q, c.Entrant(entrantID))
	})
}

func (ts Tournaments) checkEntrantsPace(ctx context.Context, q store.Queries, actor Actor, c *tournament.Change, p pace) error {
	if actor.Organises(c.Tournament) {
		return nil
	}
	return ts.s.checkPace(ctx, q, actor, p)
}

// Invite asks the player with that name into a team. After the start only the organiser may.
func (ts Tournaments) Invite(ctx context.Context, actor Actor, id, entrantID int64, name string) error {
	return ts.forEntrant(ctx, actor, id, entrantID, func(q store.Queries, c *tournament.Change) error {
		if c.State == model.TournamentRunning && !actor.Organises(c.Tournament) {
			return refuse(NotAllowed, "", model.Forbidden, "%s has started, so only its organiser can invite a substitute", c.Title)
		}
		invitee, err := q.AccountByName(ctx, name)
		if err != nil {
			return err
		}
		if err := ts.checkEntrantsPace(ctx, q, actor, c, teamInvitePace); err != nil {
			return err
		}
		return c.Invite(entrantID, invitee)
	})
}

// Answer has the actor join a team that has invited them, or decline. It is the only way into a team.
func (ts Tournaments) Answer(ctx context.Context, actor Actor, id, entrantID int64, accept bool) error {
	return ts.change(ctx, actor, ToEnterEvents, id, func(q store.Queries, c *tournament.Change) error {
		own, err := actor.account(ctx, q)
		if err != nil {
			return err
		}
		return c.Answer(entrantID, own, accept)
	})
}

// Drop ends an invitation, or before the start takes a player off a team. Any player may drop themselves.
func (ts Tournaments) Drop(ctx context.Context, actor Actor, id, entrantID, accountID int64) error {
	return ts.change(ctx, actor, ToActForEntrants, id, func(_ store.Queries, c *tournament.Change) error {
		own := accountID != 0 && accountID == actor.AccountID
		if err := actor.mustCaptain(c.Tournament, entrantID); err != nil && !own {
			return err
		}
		return c.Drop(entrantID, accountID, own)
	})
}

// CheckIn says that an entrant is there. Any of its players may, and the organiser at any time before the start.
func (ts Tournaments) CheckIn(ctx context.Context, actor Actor, id, entrantID int64) error {
	return ts.change(ctx, actor, ToActForEntrants, id, func(_ store.Queries, c *tournament.Change) error {
		if e := c.Entrant(entrantID); (e == nil || !e.Has(actor.AccountID)) && !actor.Organises(c.Tournament) {
			return refuse(NotAllowed, "", model.Forbidden, "only an entrant's own players, or the organiser, may check it in")
		}
		return c.CheckInEntrant(entrantID, actor.Organises(c.Tournament))
	})
}

// UndoCheckIn undoes [Tournaments.CheckIn].
func (ts Tournaments) UndoCheckIn(ctx context.Context, actor Actor, id, entrantID int64) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.UndoCheckIn(entrantID) })
}

// Withdraw takes an entrant out. Its results stand, and it loses all that it has yet to play.
func (ts Tournaments) Withdraw(ctx context.Context, actor Actor, id, entrantID int64) error {
	return ts.forEntrant(ctx, actor, id, entrantID, func(_ store.Queries, c *tournament.Change) error { return c.Withdraw(entrantID) })
}

// Disqualify is [Tournaments.Withdraw], but the entrant gets no place and cannot enter again. The reason, which may be empty, is public.
func (ts Tournaments) Disqualify(ctx context.Context, actor Actor, id, entrantID int64, reason string) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Disqualify(entrantID, logText(reason)) })
}

// Reinstate undoes a withdrawal, a disqualification or what a ban did.
func (ts Tournaments) Reinstate(ctx context.Context, actor Actor, id, entrantID int64) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Reinstate(entrantID) })
}

// HideTeamName has a team go by its number. The staff may, and the event's organiser. The reason, which may be empty, is public.
func (ts Tournaments) HideTeamName(ctx context.Context, actor Actor, id, entrantID int64, reason string) error {
	return ts.change(ctx, actor, ToHideTeamNames, id, func(_ store.Queries, c *tournament.Change) error {
		if err := actor.mustOrganise(c.Tournament); err != nil && !actor.May(ToModerate) {
			return err
		}
		return c.HideTeamName(entrantID, true, logText(reason))
	})
}

// ShowTeamName undoes [Tournaments.HideTeamName]. An organiser may not, or they could overrule the staff.
func (ts Tournaments) ShowTeamName(ctx context.Context, actor Actor, id, entrantID int64) error {
	return ts.change(ctx, actor, ToModerate, id, func(_ store.Queries, c *tournament.Change) error { return c.HideTeamName(entrantID, false, "") })
}
