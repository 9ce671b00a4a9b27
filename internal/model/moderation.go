package model

import "time"

// Visitor is someone who is in a lobby, as the staff see them.
type Visitor struct {
	// ID numbers the visit. Unlike ClientNum it does not pass to the next visitor, and it holds across lobbies.
	ID        int64
	ClientNum int
	Nick      string
	// AccountID and Name are those of the account that the visitor has proved, if any.
	AccountID int64
	Name      string
	// Staff is set if the visitor has passed an admin key.
	Staff bool
	Muted bool
}

// guestTitle marks a nickname in the middle of a sentence.
const guestTitle = "visitor "

// Title returns the account's name, or the nickname marked as a visitor's.
func (v Visitor) Title() string {
	if v.AccountID != 0 {
		return v.Name
	}
	return guestTitle + v.Nick
}

// LobbyOrder is a kick or a mute, on its way to the lobby that has the visitor.
type LobbyOrder struct {
	ID, VisitID int64
	Kick        bool
	// Length is how long the visitor must stay out, or silent. A mute of no length ends an earlier one.
	Length time.Duration
	Reason string
}

// Complaint is a player's report to the staff, who alone may see it.
type Complaint struct {
	ID int64
	At time.Time
	// ReporterID and Reporter are the account that sent it.
	ReporterID int64
	Reporter   string
	// About is the name of the account with the id AboutID, or else whatever the reporter typed.
	AboutID int64
	About   string
	Text    string
}

// Ban is the ban on an account.
type Ban struct {
	Name string
	// EndsAt is zero for a ban without an end.
	EndsAt   time.Time
	Cheating bool
}

// Ownership is a player's claim on a server.
type Ownership struct {
	ServerID, AccountID int64
	// ServerName and Owner are today's names.
	ServerName, Owner string
	// RankAskedAt is set while the owner waits for a rank, and RankNote is what they wrote to the admins.
	RankAskedAt time.Time
	RankNote    string
}

// Waiting is what the staff have yet to deal with, or to wait for.
type Waiting struct {
	Complaints   []Complaint
	RankRequests []Ownership
	// Rebuilding is set while totals and ratings are being recomputed. Rebuilt of Matches have then been read.
	Rebuilding       bool
	Rebuilt, Matches int64
}

// ServerStanding is how a player stands with a server.
type ServerStanding struct {
	// Ownership is zero if nobody owns the server. Only its owner gets the RankNote.
	Ownership
	Own bool
	// CodeAsked is set while the player's request for a code holds, and CodeSent once a master has sent that code.
	CodeAsked, CodeSent bool
	// Others are the player's other servers.
	Others []Ownership
}

// OwnerCodeLife is how long the code in a server's log is good for.
const OwnerCodeLife = 15 * time.Minute

// MaxNoteLen is the most characters of what a player writes to the staff: a report, or a request for a rank.
const MaxNoteLen = 1000
