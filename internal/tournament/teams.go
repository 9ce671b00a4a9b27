package tournament

import (
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// freeTeamName returns a name as it is stored, unless another team than own has it, in any case and with any punctuation.
// A team that has withdrawn gives its name up.
func (c *Change) freeTeamName(typed string, own int64) (string, error) {
	name, err := cleanLine("team's name", typed, MaxTeamName)
	if err != nil {
		return "", err
	}
	letters := func(text string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) }), ""))
	}
	wanted := letters(name)
	if c.findEntrant(func(e *model.Entrant) bool {
		return e.ID != own && letters(e.Team) == wanted && (e.Status != model.EntrantWithdrawn || e.TeamHidden)
	}) != nil {
		// The name is left out, since it may be a hidden one.
		return "", conflict("another team in %s has that name, or one too like it", c.Title)
	}
	return name, nil
}

// team is [Change.entrantIn] for what only a team can do.
func (c *Change) team(id int64, states ...model.TournamentState) (*model.Entrant, error) {
	if !c.OfTeams() {
		return nil, conflict("%s is for single players, not teams", c.Title)
	}
	return c.entrantIn(id, states...)
}

// RenameTeam gives a team another name, before the start.
func (c *Change) RenameTeam(entrantID int64, typed string) error {
	e, err := c.team(entrantID, model.TournamentOpen)
	if err != nil {
		return err
	}
	name, err := c.freeTeamName(typed, e.ID)
	switch {
	case err != nil:
		return err
	case e.TeamHidden:
		return conflict("the staff have hidden the name of this team, so it keeps the one that it has now")
	case name == e.Team:
		return invalid("nothing has been changed")
	}
	e.Team = name
	c.tell(model.EventTeamRenamed, e)
	return nil
}

// HideTeamName has a team go by its number, or by its name again.
func (c *Change) HideTeamName(entrantID int64, hidden bool, reason string) error {
	e, err := c.entrant(entrantID)
	switch {
	case err != nil:
		return err
	case !c.OfTeams():
		return conflict("%s is for single players, whose names are their accounts'", c.Title)
	case hidden && e.TeamHidden:
		return conflict("that name is hidden already")
	case !hidden && !e.TeamHidden:
		return conflict("that name is not hidden")
	}
	if e.TeamHidden = hidden; hidden {
		c.tell(model.EventTeamNameHidden, e, reason)
		c.hidden = append(c.hidden, model.MentionEntrant(c.ID, e.ID))
	} else {
		c.tell(model.EventTeamNameShown, e)
	}
	return nil
}

// Invite asks a player into a team. Invitations end at the start, and one that is made later is for a substitute.
func (c *Change) Invite(entrantID int64, a model.Account) error {
	e, err := c.team(entrantID, model.TournamentOpen, model.TournamentRunning)
	switch most := c.TeamSize + MaxSubstitutes; {
	case err != nil:
		return err
	case e.HasInvited(a.ID):
		return conflict("%s is invited already", a.Name)
	case len(e.Players)+len(e.Invited) >= most:
		return conflict("a team has at most %d players, with substitutes and those who are invited", most)
	}
	if err := c.checkFree(a); err != nil {
		return err
	}
	e.Invited = append(e.Invited, playerOf(a))
	c.tell(model.EventTeamInvited, nil).TargetID = a.ID
	return nil
}

// Answer has a player join the team that has invited them, which ends their other invitations, or decline.
func (c *Change) Answer(entrantID int64, a model.Account, accept bool) error {
	e, err := c.team(entrantID, model.TournamentOpen, model.TournamentRunning)
	switch {
	case err != nil:
		return err
	case !e.HasInvited(a.ID):
		return model.Errorf(model.NotFound, "that invitation is no longer open")
	case !accept:
		e.Invited = without(e.Invited, a.ID)
		c.tell(model.EventTeamDeclined, e)
		return nil
	}
	if err := c.release(a); err != nil {
		return err
	}
	e = c.Entrant(entrantID) // It may have moved.
	e.Players = append(e.Players, playerOf(a))
	c.tell(model.EventTeamJoined, e)
	return nil
}

// Drop ends an invitation, or before the start takes a player off a team. Own says whether that is the player's own wish.
// If the captain goes, the next player takes over.
func (c *Change) Drop(entrantID, accountID int64, own bool) error {
	e, err := c.team(entrantID, model.TournamentOpen, model.TournamentRunning)
	switch {
	case err != nil:
		return err
	case e.HasInvited(accountID):
	case !e.Has(accountID):
		return model.Errorf(model.NotFound, "that player is not in %s", e.Name())
	case c.State != model.TournamentOpen:
		return conflict("%s has started, so its players stay with their teams", c.Title)
	case len(e.Players) == 1:
		return conflict("that is the team's last player: withdraw the team instead")
	}
	e.Players, e.Invited = without(e.Players, accountID), without(e.Invited, accountID)
	if own {
		c.tell(model.EventTeamLeft, nil)
	} else {
		c.tell(model.EventTeamDropped, nil).TargetID = accountID
	}
	return nil
}
