package model

import (
	"slices"
	"time"
)

// LogKind groups the entries of the public log.
type LogKind string

// The kinds of log entry.
const (
	LogAccount LogKind = "account" // a name prepared or registered, a key replaced
	LogClan    LogKind = "clan"    // clans, invitations and members
	LogAdmin   LogKind = "admin"   // promotions, bans and voided matches
	LogServer  LogKind = "server"  // servers added, listed and ranked
	LogAuth    LogKind = "auth"    // a key tried in the lobby
	LogVisit   LogKind = "visit"   // joining and leaving the lobby, changing nickname
	LogChat    LogKind = "chat"    // what visitors say
	LogCommand LogKind = "command" // commands that changed nothing, refused ones included
)

// LogKinds lists every kind, in the order in which a filter offers them.
func LogKinds() []LogKind {
	return []LogKind{LogAccount, LogClan, LogAdmin, LogServer, LogAuth, LogVisit, LogChat, LogCommand}
}

// Valid reports whether k is one of LogKinds.
func (k LogKind) Valid() bool { return slices.Contains(LogKinds(), k) }

// LogEntry is one sentence of the public log. Whoever writes one keeps secrets and players' addresses out of it.
type LogEntry struct {
	// ID and, if it is zero, At are set by the store.
	ID   int64     `json:"id"`
	At   time.Time `json:"at"`
	Kind LogKind   `json:"kind"`

	// Actor is the sentence's subject. It is an account's name only if ActorID is not 0;
	// otherwise it is a phrase such as "The operator" or "Visitor pix", which proves nothing and gets no link.
	Actor   string `json:"actor"`
	ActorID int64  `json:"actor_id,omitempty"`
	// Text is the rest of the sentence, such as "added miu to clan SW."
	Text string `json:"text"`

	// Target and Clan are the account and the clan that Text speaks of, if any.
	Target   string `json:"target,omitempty"`
	TargetID int64  `json:"target_id,omitempty"`
	Clan     string `json:"clan,omitempty"`
	ClanID   int64  `json:"-"`
}

// Sentence returns the entry as it is read.
func (e LogEntry) Sentence() string {
	if e.Actor == "" {
		return e.Text
	}
	return e.Actor + " " + e.Text
}

// LogFilter selects a page of the log. Zero fields select everything.
type LogFilter struct {
	Kind LogKind
	// AccountID matches the actor or the target.
	AccountID int64
	ClanID    int64
	Paging
}
