package model

import (
	"slices"
	"time"
)

// LogKind groups the entries of the public log.
type LogKind string

// The kinds of log entry.
const (
	LogAccount    LogKind = "account" // a name prepared or registered, a key replaced
	LogClan       LogKind = "clan"    // clans, invitations and members
	LogAdmin      LogKind = "admin"   // promotions, bans, voided matches and recomputations
	LogTournament LogKind = "event"   // events, their entrants and their results
	LogServer     LogKind = "server"  // servers added, listed and ranked
	LogAuth       LogKind = "auth"    // a key tried in the lobby
	LogVisit      LogKind = "visit"   // joining and leaving the lobby, changing nickname
	LogChat       LogKind = "chat"    // what visitors say
	LogCommand    LogKind = "command" // commands that changed nothing, refused ones included
)

// LogKinds lists every kind, in the order in which a filter offers them.
func LogKinds() []LogKind {
	return []LogKind{LogAccount, LogClan, LogTournament, LogAdmin, LogServer, LogAuth, LogVisit, LogChat, LogCommand}
}

// Valid reports whether k is one of LogKinds.
func (k LogKind) Valid() bool { return slices.Contains(LogKinds(), k) }

// LogEntry is one entry of the public log: an event, with the ids and parameters that it needs.
// Whoever writes one keeps secrets and players' addresses out of it.
type LogEntry struct {
	// ID, Kind and, if it is zero, At are set by the store.
	ID    int64
	At    time.Time
	Kind  LogKind
	Event LogEvent

	// The actor is the sentence's subject, and the target the other account that it speaks of.
	// Beside an id no name is stored: reading fills in today's. Without an id, the name is plain text,
	// such as "The operator", "Visitor pix" or a name that is only prepared, and gets no link.
	ActorID, TargetID, ClanID int64
	Actor, Target, Clan       string

	ServerID, MatchID int64
	// TournamentID is the event that the entry tells of. Reading fills in its title, and whether teams play it.
	TournamentID int64
	Tournament   string
	OfTeams      bool
	// Params are the texts that the event's wording takes, in its order.
	Params []string
}

// The actors that are no account. Each has a space, which no account's name has.
const (
	ActorOperator = "The operator"
	ActorMaster   = "The master"
	ActorLobby    = "The lobby"
	ActorStaff    = "The staff"
	ActorUnnamed  = "A player"
)

// LogFilter selects a page of the log. Zero fields select everything.
type LogFilter struct {
	Kind LogKind
	// AccountID matches the actor or the target.
	AccountID            int64
	ClanID, TournamentID int64
	Paging
}
