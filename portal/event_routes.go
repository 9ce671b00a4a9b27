package portal

import (
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	eventRoute   = link.Events + "/:id"
	pairingRoute = eventRoute + "/pairings/:key"
	groupRoute   = eventRoute + "/groups/:group"
	entryRoute   = eventRoute + "/entrants/:entrant"
)

func (p *Portal) tournamentTwins() []twin {
	return []twin{
		{link.Events, p.eventsPage, p.eventsJSON, "Events that are running or open, and past winners", "/events"},
		{eventRoute, p.eventPage, p.eventJSON, "An event's entrants, groups, bracket and chances", "/events/{event}"},
		{pairingRoute, p.pairingPage, p.pairingJSON, "A pairing's veto and games", "/events/{pairing}"},
	}
}

func (p *Portal) tournamentRoutes() []guarded {
	ts := p.ops.Tournaments()
	return []guarded{
		{path: eventRoute + link.SignUp, right: ops.ToEnterEvents, page: p.signUpPage, submit: p.signUp},
		{path: eventRoute + link.NextGame, right: ops.ToEnterEvents, page: p.nextGame},
		{path: pairingRoute + link.Strike, right: ops.ToActForEntrants, page: p.pairingPage, submit: p.strike},

		{path: entryRoute + link.AnswerTeam, right: ops.ToEnterEvents, page: p.eventPage, submit: p.answerTeam},
		{path: entryRoute + link.CheckIn, right: ops.ToActForEntrants, page: p.entryPage, submit: forEntrant(ts.CheckIn, "Checked in.")},
		{path: entryRoute + link.Invite, right: ops.ToActForEntrants, page: p.entryPage, submit: forEntrantWith(ts.Invite, "name", "The invitation is sent.")},
		{path: entryRoute + link.Dismiss, right: ops.ToActForEntrants, page: p.entryPage, submit: p.dropFromTeam},
		{path: entryRoute + link.RenameTeam, right: ops.ToActForEntrants, page: p.entryPage, submit: forEntrantWith(ts.RenameTeam, "team", "The team has its new name.")},
		{path: entryRoute + link.Withdraw, right: ops.ToActForEntrants, page: p.entryPage, submit: p.withdrawEntrant},
		{path: entryRoute + link.HideTeamName, right: ops.ToHideTeamNames, page: p.entryPage, submit: forEntrantWith(ts.HideTeamName, "reason", "The team now goes by its number.")},
		{path: entryRoute + link.ShowTeamName, right: ops.ToModerate, page: p.entryPage, submit: forEntrant(ts.ShowTeamName, "The team’s name is shown again.")},
		{path: entryRoute + link.UndoCheckIn, right: ops.ToOrganise, page: p.entryPage, submit: forEntrant(ts.UndoCheckIn, "The check-in is undone.")},
		{path: entryRoute + link.Disqualify, right: ops.ToOrganise, page: p.entryPage, submit: forEntrantWith(ts.Disqualify, "reason", "The entrant is disqualified.")},
		{path: entryRoute + link.Reinstate, right: ops.ToOrganise, page: p.entryPage, submit: forEntrant(ts.Reinstate, "The entrant is back in.")},

		{path: link.NewEvent, right: ops.ToOrganise, page: p.newEventPage, submit: p.createEvent},
		{path: eventRoute + link.EditEvent, right: ops.ToOrganise, page: p.editEventPage, submit: p.editEvent},
		{path: eventRoute + link.Manage, right: ops.ToOrganise, page: p.manageEventPage},
		{path: eventRoute + link.MoveSeed, right: ops.ToOrganise, page: p.manageEventPage, submit: p.moveSeed},
		{path: eventRoute + link.SeedByRating, right: ops.ToOrganise, page: p.manageEventPage, submit: forEvent(ts.SeedByRating, "The seeds follow the ratings again.")},
		{path: eventRoute + link.StartEvent, right: ops.ToOrganise, page: p.manageEventPage, submit: p.startEvent},
		{path: eventRoute + link.UnstartEvent, right: ops.ToOrganise, page: p.manageEventPage, submit: forEvent(ts.Unstart, "The start is taken back.")},
		{path: eventRoute + link.CancelEvent, right: ops.ToOrganise, page: p.cancelEventPage, submit: p.cancelEvent},
		{path: eventRoute + link.RestoreEvent, right: ops.ToOrganise, page: p.manageEventPage, submit: forEvent(ts.Restore, "The event is on again.")},
		{path: eventRoute + link.HandOverEvent, right: ops.ToOrganise, page: p.handOverEventPage, submit: p.handOverEvent},

		{path: pairingRoute + link.Manage, right: ops.ToOrganise, page: p.managePairingPage},
		{path: pairingRoute + link.Walkover, right: ops.ToOrganise, page: p.managePairingPage, submit: p.giveWalkover},
		{path: pairingRoute + link.Correct, right: ops.ToOrganise, page: p.managePairingPage, submit: p.correctResult},
		{path: pairingRoute + link.UndoRuling, right: ops.ToOrganise, page: p.managePairingPage, submit: p.undoRuling},
		{path: pairingRoute + link.RestartVeto, right: ops.ToOrganise, page: p.managePairingPage, submit: p.restartVeto},
		{path: pairingRoute + link.Attach, right: ops.ToOrganise, page: p.managePairingPage, submit: p.attachMatch},
		{path: pairingRoute + link.Detach, right: ops.ToOrganise, page: p.managePairingPage, submit: p.detachMatch},
	}
}

// addTournamentRoutes adds those that are neither guarded nor twins.
func (p *Portal) addTournamentRoutes() {
	p.app.Get(link.Calendar, p.handle(p.calendar))
	p.app.Get(entryRoute, p.handle(p.entryPage))
	p.app.Get(groupRoute, p.handle(p.groupPage))
	p.app.Get(link.Live+eventRoute, p.handle(p.eventLive))
	p.app.Get(link.Live+groupRoute, p.handle(p.groupLive))
	p.app.Get(link.Live+pairingRoute, p.handle(p.pairingLive))
}
