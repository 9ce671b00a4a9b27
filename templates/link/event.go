package link

import "strconv"

// The pages of events that take no number.
const (
	Events   = "/events"
	NewEvent = "/events/new"
	Calendar = "/events.ics"
)

// Event is an event's page.
func Event(id int64) string { return Events + "/" + strconv.FormatInt(id, 10) }

// Pairing is the page of the pairing that has this key in its event.
func Pairing[Key ~string](eventID int64, key Key) string {
	return Event(eventID) + "/pairings/" + string(key)
}

// Group is the page of an event's group, counted from 1.
func Group(eventID int64, number int) string {
	return Event(eventID) + "/groups/" + strconv.Itoa(number)
}

// Entry is an entrant's page in an event.
func Entry(eventID, entrantID int64) string {
	return Event(eventID) + "/entrants/" + strconv.FormatInt(entrantID, 10)
}

// What follows the path of [Event], as [Manage] does too.
const (
	SignUp        = "/sign-up"
	NextGame      = "/next"
	EditEvent     = "/edit"
	MoveSeed      = "/seed"
	SeedByRating  = "/seed-by-rating"
	StartEvent    = "/start"
	UnstartEvent  = "/unstart"
	CancelEvent   = "/cancel"
	RestoreEvent  = "/restore"
	HandOverEvent = "/hand-over"
)

// What follows the path of [Entry], as [Invite] and [Dismiss] do too.
const (
	CheckIn      = "/check-in"
	UndoCheckIn  = "/undo-check-in"
	AnswerTeam   = "/answer"
	RenameTeam   = "/rename"
	HideTeamName = "/hide-name"
	ShowTeamName = "/show-name"
	Withdraw     = "/withdraw"
	Disqualify   = "/disqualify"
	Reinstate    = "/reinstate"
)

// What follows the path of [Pairing], as [Manage] does too.
const (
	Strike      = "/strike"
	RestartVeto = "/restart"
	Walkover    = "/walkover"
	Correct     = "/correct"
	UndoRuling  = "/undo-ruling"
	Attach      = "/attach"
	Detach      = "/detach"
)
