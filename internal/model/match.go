package model

import (
	"cmp"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// Match is the stored facts of one finished game. Only Void ever changes.
type Match struct {
	// ID rises in the order of arrival. For the order of history, see [Match.Place].
	ID int64
	// EndedAt is when the match was played, and ReceivedAt when it arrived, which can be days later.
	// An imported match has the same time in both.
	EndedAt, ReceivedAt time.Time
	// ServerID is 0 for an imported match.
	ServerID int64
	Mode     Mode
	MapID    int64
	Map      string
	Evidence Evidence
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

	// ImportID is the [Import] that brought the match, or 0 for a live one: one that a server sent or showed.
	ImportID int64
	// Follows is the last live match before an imported one, or 0 if there is none.
	Follows int64
	// Friendly is set on an imported match that its file marks as unrated.
	Friendly bool
}

// Imported reports whether the match is from a file that the host vouches for.
func (m *Match) Imported() bool { return m.Evidence == Imported }

// Place returns where the match stands in history.
func (m *Match) Place() Place {
	if m.Imported() {
		return ImportedPlace(m.ID, m.Follows, m.EndedAt.Unix())
	}
	return LivePlace(m.ID)
}

// A Place orders matches as they are rated and listed. Live matches stand in the order of their arrival,
// whatever any clock said. Imported ones stand between them, by time.
type Place struct{ live, endedAt, id int64 }

// LivePlace returns the place of a live match.
func LivePlace(id int64) Place { return Place{live: id, id: id} }

// ImportedPlace returns the place of an imported match, which ended at a Unix time above 0.
func ImportedPlace(id, follows, endedAt int64) Place {
	return Place{live: follows, endedAt: endedAt, id: id}
}

// MatchID returns the id of the match that has the place.
func (p Place) MatchID() int64 { return p.id }

// Compare returns -1 if p is earlier than other, and 1 if it is later.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.live, other.live), cmp.Compare(p.endedAt, other.endedAt), cmp.Compare(p.id, other.id))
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
	Imported                       // the rows of a file that the host vouches for
)

// HasBoard reports whether teams, guests, bots and teamkills are known.
func (e Evidence) HasBoard() bool {
	return e == BoardAgrees || e == BoardOnly || e == Recorded || e == Imported
}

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
