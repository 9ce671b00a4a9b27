package tournament

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// maxEntries bounds the entrants that are stored, with those who are out.
const maxEntries = 2 * bracket.MaxEntrants

func playerOf(a model.Account) model.EntrantPlayer {
	return model.EntrantPlayer{AccountID: a.ID, Name: a.Name, Banned: a.Banned, ClanID: a.ClanID}
}

// Enter signs a player up, or a new team with that player as its captain. Whoever enters during check-in is checked in.
func (c *Change) Enter(a model.Account, team string) (entrantID int64, err error) {
	if err := c.needState(model.TournamentOpen); err != nil {
		return 0, err
	}
	if !c.SignUpOpen(c.now) {
		return 0, conflict("sign-up for %s ended at %s", c.Title, Time(c.SignUpEndsAt))
	}
	if err := c.release(a); err != nil {
		return 0, err
	}
	if err := c.checkRoom(); err != nil {
		return 0, err
	}
	e := model.Entrant{ID: c.LastEntrantID + 1, Players: []model.EntrantPlayer{playerOf(a)}, Status: model.EntrantIn, CheckedIn: c.CheckInOpen(c.now)}
	var how string
	if c.OfTeams() {
		if e.Team, err = c.freeTeamName(team, e.ID); err != nil {
			return 0, err
		}
		how = "with a team"
	}
	if err := c.makeSpace(); err != nil {
		return 0, err
	}
	c.Entrants, c.LastEntrantID = append(c.Entrants, e), e.ID
	c.tell(model.EventEntered, nil, how)
	return e.ID, nil
}

func (c *Change) checkRoom() error {
	if c.countIn() >= c.Room() {
		return conflict("%s is full, with %d entrants", c.Title, c.Room())
	}
	return nil
}

// makeSpace forgets an entrant who is out, if the event has all the entries that it keeps. A disqualification is kept.
func (c *Change) makeSpace() error {
	if len(c.Entrants) < maxEntries {
		return nil
	}
	at := slices.IndexFunc(c.Entrants, func(e model.Entrant) bool {
		return e.Status != model.EntrantIn && e.Status != model.EntrantDisqualified
	})
	if at < 0 {
		return conflict("%s has had all of its %d entries", c.Title, maxEntries)
	}
	c.Entrants = slices.Delete(c.Entrants, at, at+1)
	return nil
}

// checkFree returns why an account cannot play for another entrant, or nil. One that is out and was never in the bracket holds nobody.
func (c *Change) checkFree(a model.Account) error {
	switch e := c.EntrantOf(a.ID); {
	case a.Banned:
		return conflict("%s is banned", a.Name)
	case e == nil:
	case e.Status == model.EntrantDisqualified:
		return conflict("%s is disqualified from %s", a.Name, c.Title)
	case e.Seed != 0 && c.OfTeams():
		return conflict("%s already plays for a team in %s", a.Name, c.Title)
	case e.Seed != 0:
		return conflict("%s has already entered %s", a.Name, c.Title)
	}
	return nil
}

// release takes an account that is free out of the entrant that it has left behind, and ends its invitations.
func (c *Change) release(a model.Account) error {
	if err := c.checkFree(a); err != nil {
		return err
	}
	c.remove(a.ID)
	return nil
}

// remove takes an account out of all entrants. One that has nobody left is forgotten, unless the bracket has it.
func (c *Change) remove(accountID int64) {
	for i := range c.Entrants {
		e := &c.Entrants[i]
		e.Players, e.Invited = without(e.Players, accountID), without(e.Invited, accountID)
	}
	c.Entrants = slices.DeleteFunc(c.Entrants, func(e model.Entrant) bool { return len(e.Players) == 0 && (e.Seed == 0 || c.StartedAt.IsZero()) })
}

func without(players []model.EntrantPlayer, accountID int64) []model.EntrantPlayer {
	return slices.DeleteFunc(players, func(p model.EntrantPlayer) bool { return p.AccountID == accountID })
}

// CheckInEntrant says that an entrant is there. Only with anyTime, which is for the organiser, can that be before check-in opens.
func (c *Change) CheckInEntrant(entrantID int64, anyTime bool) error {
	e, err := c.entrantIn(entrantID, model.TournamentOpen)
	switch {
	case err != nil:
		return err
	case c.CheckIn == 0:
		return conflict("%s has no check-in: to have entered is enough", c.Title)
	case !anyTime && !c.CheckInOpen(c.now):
		return conflict("check-in for %s opens at %s", c.Title, Time(c.CheckInOpensAt()))
	case e.CheckedIn:
		return conflict("%s is already checked in", e.Name())
	}
	e.CheckedIn = true
	c.tell(model.EventCheckedIn, e)
	return nil
}

// UndoCheckIn undoes [Change.CheckInEntrant].
func (c *Change) UndoCheckIn(entrantID int64) error {
	e, err := c.entrantIn(entrantID, model.TournamentOpen)
	switch {
	case err != nil:
		return err
	case !e.CheckedIn:
		return conflict("%s is not checked in", e.Name())
	}
	e.CheckedIn = false
	c.tell(model.EventCheckInUndone, e)
	return nil
}

// Withdraw takes an entrant out. Its results stand, and it loses all that it has yet to play.
func (c *Change) Withdraw(entrantID int64) error {
	e, err := c.entrantIn(entrantID, model.TournamentOpen, model.TournamentRunning)
	if err != nil {
		return err
	}
	if c.Bracket != nil && c.Bracket.Entrant(e.ID).Out && c.Bracket.Entrant(e.ID).Next == nil {
		return conflict("%s has nothing left to play in %s", e.Name(), c.Title)
	}
	c.putOut(e, model.EntrantWithdrawn)
	c.tell(model.EventWithdrew, e)
	return c.follow()
}

// Disqualify is [Change.Withdraw], but the entrant gets no place, and its players cannot enter again. It works after the end too.
func (c *Change) Disqualify(entrantID int64, reason string) error {
	if err := c.needState(model.TournamentOpen, model.TournamentRunning, model.TournamentFinished); err != nil {
		return err
	}
	e, err := c.entrant(entrantID)
	switch {
	case err != nil:
		return err
	case e.Status == model.EntrantDisqualified:
		return conflict("%s is already disqualified", e.Name())
	}
	c.putOut(e, model.EntrantDisqualified)
	c.tell(model.EventDisqualified, e, reason)
	return c.follow()
}

// Reinstate undoes a withdrawal, a disqualification or what a ban did, and with it the walkovers that it gave.
func (c *Change) Reinstate(entrantID int64) error {
	if err := c.needState(model.TournamentOpen, model.TournamentRunning, model.TournamentFinished); err != nil {
		return err
	}
	e, err := c.entrant(entrantID)
	switch {
	case err != nil:
		return err
	case e.Status == model.EntrantIn:
		return conflict("%s has neither withdrawn nor been taken out", e.Name())
	case e.Available() == 0:
		return conflict("%s has no player left who is not banned", e.Name())
	case c.Bracket != nil && e.Seed == 0:
		return conflict("the bracket was laid out without %s: take back the start first", e.Name())
	case c.Bracket == nil:
		if err := c.checkRoom(); err != nil {
			return err
		}
		if _, err := c.freeTeamName(e.Team, e.ID); err != nil && c.OfTeams() {
			return err
		}
	}
	putBack(e)
	c.tell(model.EventReinstated, e)
	return c.follow()
}

func (c *Change) putOut(e *model.Entrant, why model.EntrantStatus) {
	if e.Status == model.EntrantIn {
		e.OutAt = c.now
	}
	e.Status, e.Invited = why, nil
}

func putBack(e *model.Entrant) { e.Status, e.OutAt = model.EntrantIn, time.Time{} }
