package model

import (
	"slices"
	"strconv"
	"time"
)

// TournamentState is how far an event is. In code an event is a tournament, since a [LogEvent] is something else.
// Its value is stored, and is what the API says.
type TournamentState string

// The states.
const (
	TournamentOpen      TournamentState = "open" // announced, and not yet started
	TournamentRunning   TournamentState = "running"
	TournamentFinished  TournamentState = "finished"
	TournamentCancelled TournamentState = "cancelled"
)

// Entrant is a player or a team in an event.
type Entrant struct {
	// ID rises within the event, and is not used again there.
	ID int64
	// Team is empty for a single player. Pages show [Entrant.Name], since it may be hidden.
	Team       string
	TeamHidden bool
	// Players have agreed to play, and the first is the captain. There are none once all are erased.
	Players []EntrantPlayer
	// Invited have been asked, and have not answered.
	Invited []EntrantPlayer
	// ClanID is the clan that all of a team's players were in at the start, or 0.
	ClanID int64
	// Seed counts from 1. It is 0 for an entrant who is not in the bracket, or would not be.
	Seed int
	// Rating is the mean of the players' at the start, or until then at the event's last change. It is 0 if none has one.
	Rating    int
	CheckedIn bool
	Status    EntrantStatus
	// OutAt is since when Status has not been EntrantIn.
	OutAt time.Time
	// Place is set once the event is finished, and may be shared. Someone who is disqualified has none.
	Place int
}

// EntrantPlayer is an account in an [Entrant]. Name, Banned and ClanID are as they are today.
type EntrantPlayer struct {
	AccountID int64
	Name      string
	Banned    bool
	ClanID    int64
}

// Name returns what the entrant is called in public.
func (e *Entrant) Name() string {
	switch {
	case e.TeamHidden:
		return "Team " + strconv.FormatInt(e.ID, 10)
	case e.Team != "":
		return e.Team
	case len(e.Players) == 0:
		return Erased
	}
	return e.Players[0].Name
}

// Captain returns the account that speaks for the entrant: the first that is not banned, if there is one. It is zero if none is left.
func (e *Entrant) Captain() EntrantPlayer {
	if len(e.Players) == 0 {
		return EntrantPlayer{}
	}
	return e.Players[max(0, slices.IndexFunc(e.Players, func(p EntrantPlayer) bool { return !p.Banned }))]
}

// Has reports whether an account has agreed to play for the entrant.
func (e *Entrant) Has(accountID int64) bool { return hasAccount(e.Players, accountID) }

// HasInvited reports whether the entrant waits for an account's answer.
func (e *Entrant) HasInvited(accountID int64) bool { return hasAccount(e.Invited, accountID) }

func hasAccount(players []EntrantPlayer, accountID int64) bool {
	return slices.ContainsFunc(players, func(p EntrantPlayer) bool { return p.AccountID == accountID })
}

// Available returns how many of the players are not banned.
func (e *Entrant) Available() (n int) {
	for _, p := range e.Players {
		if !p.Banned {
			n++
		}
	}
	return n
}

// EntrantStatus says whether an entrant takes part, or why not. Losing does not change it. Its value is stored, and is what the API says.
type EntrantStatus string

// The statuses.
const (
	EntrantIn           EntrantStatus = "in"
	EntrantWithdrawn    EntrantStatus = "withdrawn"
	EntrantDisqualified EntrantStatus = "disqualified"
	EntrantBanned       EntrantStatus = "banned" // all of its players are
	EntrantGone         EntrantStatus = "gone"   // its accounts are erased, or merged into another entrant's
	EntrantAbsent       EntrantStatus = "absent" // at the start it had not checked in, or had too few players
)

// Participation is an account's or a clan's part in an event.
type Participation struct {
	TournamentID int64           `json:"event"`
	Title        string          `json:"title"`
	State        TournamentState `json:"state"`
	StartsAt     time.Time       `json:"starts_at"`
	EntrantID    int64           `json:"entrant"`
	// Team is the team's public name, or empty for a single player.
	Team   string        `json:"team,omitempty"`
	Status EntrantStatus `json:"status"`
	// Invited is set while the account has not answered the team.
	Invited bool `json:"invited,omitempty"`
	Seed    int  `json:"seed,omitempty"`
	Place   int  `json:"place,omitempty"`
}

// GameState says whether a match that was played for a pairing counts. Its value is stored, and is what the API says.
type GameState string

// The states.
const (
	GameCounted GameState = "counted"
	GameVoid    GameState = "void"
	// GameUpheld still counts although its match is void, since later rounds had been played on its result.
	GameUpheld GameState = "upheld"
	// GameReplayed does not count although its match is void no longer, since the event had moved on.
	GameReplayed GameState = "replayed"
)

// Counts reports whether the game is part of its pairing's result.
func (s GameState) Counts() bool { return s == GameCounted || s == GameUpheld }
