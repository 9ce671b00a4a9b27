package ops

import (
	"context"
	"math/rand/v2"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// MaxUnfinishedTournaments is how many events can be open or running at once.
const MaxUnfinishedTournaments = 100

var announcePace = pace{model.EventTournamentMade, 20, 1, "new events"}

// Tournaments is the operations on events. They say who may do what, and package tournament has the other rules.
type Tournaments struct{ s *Service }

// Tournaments returns the service's operations on events.
func (s *Service) Tournaments() Tournaments { return Tournaments{s} }

// Organises reports whether the actor may run an event: an organiser their own, and an admin any.
func (a Actor) Organises(t *tournament.Tournament) bool {
	return a.May(ToAdminister) || a.May(ToOrganise) && a.AccountID != 0 && a.AccountID == t.OrganiserID
}

// Captains reports whether the actor speaks for an entrant, which may be nil.
func (a Actor) Captains(e *model.Entrant) bool {
	return e != nil && a.AccountID != 0 && a.AccountID == e.Captain().AccountID
}

func (a Actor) mustOrganise(t *tournament.Tournament) error {
	if !a.Organises(t) {
		return refuse(NotAllowed, "", model.Forbidden, "only the organiser of %s, or an admin, may do that", t.Title)
	}
	return nil
}

// write runs a transaction for an actor who has a right. The store logs what it does to an event.
func (ts Tournaments) write(ctx context.Context, actor Actor, right Right, change func(*store.Tx) error) error {
	if err := actor.may(right); err != nil {
		return err
	}
	return ts.s.cfg.Log.Commit(ctx, func(tx *store.Tx) error {
		if err := actor.confirm(ctx, tx.Queries, right); err != nil {
			return err
		}
		return change(tx)
	})
}

// change commits a change to an event.
func (ts Tournaments) change(ctx context.Context, actor Actor, right Right, id int64, change func(store.Queries, *tournament.Change) error) error {
	return ts.write(ctx, actor, right, func(tx *store.Tx) error {
		_, err := tx.ChangeTournament(ctx, id, ts.s.cfg.Now(), actor.Sign, func(c *tournament.Change) error { return change(tx.Queries, c) })
		return err
	})
}

// organise commits a change that only the event's organiser, or an admin, may make.
func (ts Tournaments) organise(ctx context.Context, actor Actor, id int64, change func(*tournament.Change) error) error {
	return ts.change(ctx, actor, ToOrganise, id, func(_ store.Queries, c *tournament.Change) error {
		if err := actor.mustOrganise(c.Tournament); err != nil {
			return err
		}
		return change(c)
	})
}

// Create announces an event that the actor organises, and returns its id. An error about one setting is a [tournament.FieldError].
func (ts Tournaments) Create(ctx context.Context, actor Actor, settings tournament.Settings) (id int64, err error) {
	err = ts.write(ctx, actor, ToOrganise, func(tx *store.Tx) error {
		if actor.Role == Organiser && actor.AccountID == 0 {
			return model.Errorf(model.Conflict, "register your account first, with the lines that came with your admin key")
		}
		if err := ts.s.checkLeadersPace(ctx, tx.Queries, actor, announcePace); err != nil {
			return err
		}
		if err := checkRoomForTournament(ctx, tx.Queries); err != nil {
			return err
		}
		_, err := tx.AddTournament(ctx, ts.s.cfg.Now(), actor.Sign, func(c *tournament.Change) error {
			id = c.ID
			return c.Announce(actor.AccountID, settings)
		})
		return err
	})
	return id, err
}

func checkRoomForTournament(ctx context.Context, q store.Queries) error {
	unfinished, err := q.CountTournaments(ctx, model.TournamentOpen, model.TournamentRunning)
	if unfinished >= MaxUnfinishedTournaments {
		return model.Errorf(model.Limited, "%d events are open or running, which is the limit: finish or cancel one first", unfinished)
	}
	return err
}

// Edit changes an event's settings, and after its start only the title and the rules. An error about one is a [tournament.FieldError].
func (ts Tournaments) Edit(ctx context.Context, actor Actor, id int64, settings tournament.Settings) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error {
		title := c.Title
		err := c.Edit(settings)
		if c.Title != title && actor.AccountID != c.OrganiserID { // That is how an admin removes an offensive one.
			c.HideOldTitle()
		}
		return err
	})
}

// HandOver gives an event to the organiser or admin with that name.
func (ts Tournaments) HandOver(ctx context.Context, actor Actor, id int64, name string) error {
	return ts.change(ctx, actor, ToOrganise, id, func(q store.Queries, c *tournament.Change) error {
		if err := actor.mustOrganise(c.Tournament); err != nil {
			return err
		}
		to, err := q.AccountByName(ctx, name)
		if err != nil {
			return err
		}
		holder, err := q.AdminByName(ctx, to.Name)
		switch appointed, err := model.Exists(err); {
		case err != nil:
			return err
		case !appointed || to.Banned || roleOf(holder.Office)&ToOrganise.Roles() == 0:
			return model.Errorf(model.Conflict, "%s is no organiser: the host can make them one", to.Name)
		}
		return c.HandOver(to)
	})
}

// Cancel ends an event without a winner. The reason, which may be empty, is public.
func (ts Tournaments) Cancel(ctx context.Context, actor Actor, id int64, reason string) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Cancel(logText(reason)) })
}

// Restore undoes [Tournaments.Cancel].
func (ts Tournaments) Restore(ctx context.Context, actor Actor, id int64) error {
	return ts.change(ctx, actor, ToOrganise, id, func(q store.Queries, c *tournament.Change) error {
		if err := actor.mustOrganise(c.Tournament); err != nil {
			return err
		}
		if err := c.Restore(); err != nil {
			return err
		}
		return checkRoomForTournament(ctx, q)
	})
}

// MoveSeed gives an entrant a seed, from 1, before the start.
func (ts Tournaments) MoveSeed(ctx context.Context, actor Actor, id, entrantID int64, seed int) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.MoveSeed(entrantID, seed) })
}

// SeedByRating undoes every [Tournaments.MoveSeed].
func (ts Tournaments) SeedByRating(ctx context.Context, actor Actor, id int64) error {
	return ts.organise(ctx, actor, id, (*tournament.Change).SeedByRating)
}

// Start lays out the bracket for the entrants who are complete and checked in.
func (ts Tournaments) Start(ctx context.Context, actor Actor, id int64) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Start(uint64(rand.Int64())) })
}

// Unstart undoes [Tournaments.Start], as long as nothing has a result.
func (ts Tournaments) Unstart(ctx context.Context, actor Actor, id int64) error {
	return ts.organise(ctx, actor, id, (*tournament.Change).Unstart)
}
