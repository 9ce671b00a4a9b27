package model

import (
	"slices"

	"github.com/sauerworld/sauerworld/master/record"
)

// Lineup is who is on a server, according to the record so far of its match.
type Lineup struct {
	Match   record.ID
	Mode    Mode
	Map     string
	Seats   []Seat
	Outlook Outlook
}

// Seat is a connection that has not left, or a bot.
type Seat struct {
	// Number and Client are those of its [record.Player].
	Number     uint16
	Client     record.Client
	Nick, Team string
	Bot        bool
	Playing    bool
	Login      Login
}

// Login is the account that a connection has proved. The zero value is a guest.
type Login struct {
	AccountID int64
	// Name is not stored, but filled in for each page.
	Name string `json:"-"`
	// Rating is what the account brings to the mode's ladder, if there is one.
	Rating      int32 `json:",omitempty"`
	Provisional bool  `json:",omitempty"`
}

// Outlook is what is known of a match before its end.
type Outlook struct {
	// Ladder is the mode's, whether or not the match is rated.
	Ladder  Ladder
	Unrated Unrated
	// Odds is nil unless the match is on the ladder.
	Odds *Odds `json:",omitempty"`
}

// Odds is the chance of the first of two sides. They are teams, or in a duel accounts.
type Odds struct {
	// Names are the teams'. Those of Accounts are filled in for each page.
	Names    [2]string
	Accounts [2]int64
	Chance   float64
}

// From returns the odds with the named side first, if it is one of the two.
func (o Odds) From(name string) Odds {
	if name != o.Names[1] {
		return o
	}
	return Odds{[2]string{o.Names[1], o.Names[0]}, [2]int64{o.Accounts[1], o.Accounts[0]}, 1 - o.Chance}
}

// Label returns a copy of board in which the lines of logged-in players have their accounts.
//
// A line is known by its client number. The game gives that out again, and the record so far may be
// a few seconds old, so a line whose nickname has changed since is left without.
func (l *Lineup) Label(board *Scoreboard) *Scoreboard {
	if board.Mode != l.Mode || board.Map != l.Map || len(board.Players) == 0 {
		return board
	}
	labelled, outlook := *board, l.Outlook
	labelled.Players, labelled.Outlook = slices.Clone(board.Players), &outlook
	for _, seat := range l.Seats {
		at := slices.IndexFunc(board.Players, func(p BoardPlayer) bool { return record.ClientNumber(p.Client) == seat.Client })
		if at >= 0 && board.Players[at].Nick == seat.Nick {
			labelled.Players[at].Login = seat.Login
		}
	}
	return &labelled
}
