package model

import (
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// Match is the stored facts of one finished game. Only Void ever changes.
type Match struct {
	// ID rises in the order of arrival.
	ID int64
	// EndedAt is when the match was played, and ReceivedAt when it arrived, which can be days later.
	EndedAt, ReceivedAt time.Time
	ServerID            int64
	Mode                Mode
	MapID               int64
	Map                 string
	Evidence            Evidence
	// Vouched is set if the report is known to come from the server itself.
	Vouched bool
	Void    bool
	// MasterMode and Teams are known only if Evidence.HasBoard. Teams are best first.
	MasterMode MasterMode
	Teams      []Team
	// Players are best first.
	Players []Participant
	// Polls holds those of the game's earlier scoreboards that bear on its result, oldest first.
	Polls []Poll
	// Record is the server's own account of the match, if Evidence is Recorded.
	Record *record.Record
	// Digest recognises a report that is sent again.
	Digest int64
}

// Evidence says what a match is made from.
type Evidence uint8

// The kinds of evidence. The numbers are stored.
const (
	BoardAgrees    Evidence = iota // a report, joined to the scoreboard
	BoardSilent                    // a report alone: the info port did not answer
	BoardDisagrees                 // a report alone: the info port showed another game
	BoardAmbiguous                 // a report alone: equal scores hide who was who
	BoardOnly                      // no report, so no accounts: the match is unverified
	Recorded                       // the server's record of all that happened
)

// HasBoard reports whether teams, guests, bots and teamkills are known.
func (e Evidence) HasBoard() bool { return e == BoardAgrees || e == BoardOnly || e == Recorded }

// Participant is one player's line in a match.
type Participant struct {
	// AccountID is 0 for a guest or a bot, whose Damage and ShotDamage are unknown.
	AccountID int64
	// ClanID is the account's clan on the day, or 0.
	ClanID int64
	Bot    bool
	// Nick and Team are from the scoreboard, or empty.
	Nick string
	Team string
	Score
	Teamkills int
	// Accuracy is a truncated percentage; it is all that is known of a guest's aim.
	Accuracy int
	Presence Presence
}

// Presence says where a participant was when the game ended.
type Presence uint8

// The places. The numbers are stored.
const (
	Playing Presence = iota
	Left
	Spectating
)
