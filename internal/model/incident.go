package model

import (
	"strings"

	"github.com/sauerworld/sauerworld/master/record"
)

// MaxIncidents is the most incidents that a verdict lists.
const MaxIncidents = 50

// Incident is something that happened in a match beside the play, such as a kick.
type Incident struct {
	Kind IncidentKind
	// At is the game's clock, in seconds.
	At int
	// By did it, to To. Each is an index in the match's Players, or else negative:
	// one of the constants of [record.Who].
	By, To int
	// Decisive is set for the one that settled the result, or left the match unrated.
	Decisive bool
}

// IncidentKind is a kind of [Incident].
type IncidentKind uint8

// The kinds. The numbers are stored.
const (
	IncidentLeft IncidentKind = iota
	IncidentTimedOut
	IncidentSpectated
	IncidentReturned
	IncidentAway
	IncidentTeamAway
	IncidentKicked
	IncidentBenched
	IncidentMoved
	IncidentSwitched
	IncidentLockedOut
	IncidentAddedBot
	IncidentLetIn
	IncidentEntered
	IncidentDoubled
	IncidentSpeed
	IncidentLimit
	IncidentLongPause
	IncidentChangedMap
	IncidentForcedEnd
	IncidentStopped
)

var incidents = [...]struct{ code, sentence string }{
	IncidentLeft:       {"left", "{to} left"},
	IncidentTimedOut:   {"timed_out", "{to} lost the connection"},
	IncidentSpectated:  {"spectated", "{to} became a spectator"},
	IncidentReturned:   {"returned", "{to} came back"},
	IncidentAway:       {"away", "{to} had stayed away or dead for too long"},
	IncidentTeamAway:   {"team_away", "the team of {to} had stayed away or dead for too long"},
	IncidentKicked:     {"kicked", "{by} kicked {to}"},
	IncidentBenched:    {"benched", "{by} made {to} a spectator"},
	IncidentMoved:      {"moved", "{by} moved {to} to another team"},
	IncidentSwitched:   {"switched_team", "{to} changed teams"},
	IncidentLockedOut:  {"locked_out", "{by} locked {to} out"},
	IncidentAddedBot:   {"added_bot", "{by} added a bot"},
	IncidentLetIn:      {"let_in", "{by} let {to} play"},
	IncidentEntered:    {"entered", "{to} entered the game"},
	IncidentDoubled:    {"doubled", "{by} played on two connections at once"},
	IncidentSpeed:      {"changed_speed", "{by} changed the game speed"},
	IncidentLimit:      {"changed_limit", "{by} changed the time limit"},
	IncidentLongPause:  {"long_pause", "{by} kept the game paused for over five minutes"},
	IncidentChangedMap: {"changed_map", "{by} changed the map"},
	IncidentForcedEnd:  {"forced_end", "{by} ended the match"},
	IncidentStopped:    {"server_stopped", "the server stopped"},
}

// String returns the kind as the API spells it.
func (k IncidentKind) String() string { return incidents[k].code }

// Sentence returns words such as "miu kicked pix at 7:12", with no capital and
// no full stop. It calls name with indexes in the match's Players.
func (i Incident) Sentence(name func(player int) string) string {
	words := strings.NewReplacer("{by}", ActorName(i.By, name), "{to}", ActorName(i.To, name))
	return words.Replace(incidents[i.Kind].sentence) + " at " + Clock(i.At)
}

// ActorName returns the words for one of the constants of [record.Who], and otherwise calls name.
func ActorName(who int, name func(player int) string) string {
	switch record.Who(who) {
	case record.Nobody:
		return "someone"
	case record.Server, record.Timeout:
		return "the server"
	case record.Operator:
		return "the server's operator"
	case record.Voters:
		return "a vote"
	}
	return name(who)
}
