package model

import "github.com/sauerworld/sauerworld/master/record"

// Scoreboard is what a server's info port shows at one moment. Its text is UTF-8, and only
// Description may hold colour codes. It has no addresses, and nothing in it is
// proven but what [Lineup.Label] adds.
type Scoreboard struct {
	Description string
	Mode        Mode
	Map         string
	// SecondsLeft is 0 during intermission.
	SecondsLeft int
	Paused      bool
	// Speed is the game speed in per cent, or 0 if it is the normal one.
	Speed      int
	MasterMode MasterMode
	// Clients counts people, spectators included, but no bots.
	Clients    int
	MaxClients int
	// Players is empty if the server hides them.
	Players []BoardPlayer
	Teams   []Team

	Mod Mod `json:",omitempty"`
	// Outlook is nil unless the server has sent this game's record so far.
	Outlook *Outlook `json:",omitempty"`
}

// Hidden reports whether people are there whom the server does not show.
func (b *Scoreboard) Hidden() bool { return b.Clients > 0 && len(b.Players) == 0 }

// BoardPlayer is one line of a [Scoreboard].
type BoardPlayer struct {
	Nick      string
	Team      string
	Frags     int
	Deaths    int
	Flags     int
	Teamkills int
	// Accuracy is damage * 100 / shot damage, truncated.
	Accuracy  int
	Spectator bool
	Bot       bool
	// Master is set for one who may kick and bench others.
	Master bool
	// Client is the game's number for the connection.
	Client int
	Login  Login `json:",omitzero"`
}

// Team is a team's own counter, which is not the sum of its players' scores.
type Team struct {
	Name  string
	Score int
}

// Outright reports whether the team won a capture game by taking all bases. The game then shows "Win" for its score.
func (t Team) Outright() bool { return t.Score >= record.AllBases }

// Poll is an earlier [Scoreboard] of a match, with its lines traced to the match's players.
type Poll struct {
	SecondsLeft int
	Speed       int `json:",omitempty"`
	MasterMode  MasterMode
	// Bots and Strangers count those in play who are not among the match's Players.
	Bots      int `json:",omitempty"`
	Strangers int `json:",omitempty"`
	// Players has an entry for each of the match's Players, and Teams a score for each of its Teams.
	Players []Sighting
	Teams   []int `json:",omitempty"`
}

// Sighting is what a [Poll] shows of one player.
type Sighting struct {
	Playing bool `json:",omitempty"`
	Master  bool `json:",omitempty"`
	Frags   int  `json:",omitempty"`
	// Team is a place in the match's Teams, from 1, or 0 for none.
	Team int `json:",omitempty"`
}
