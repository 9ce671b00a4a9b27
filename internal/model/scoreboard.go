package model

// Scoreboard is what a server's info port shows at one moment. Its text is UTF-8, and only
// Description may hold colour codes. Nothing in it is proven, and it has no addresses.
type Scoreboard struct {
	Description string
	Mode        Mode
	Map         string
	// SecondsLeft is 0 during intermission.
	SecondsLeft int
	Paused      bool
	MasterMode  MasterMode
	// Clients counts people, spectators included, but no bots.
	Clients    int
	MaxClients int
	// Players is empty if the server hides them.
	Players []BoardPlayer
	Teams   []Team
}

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
}

// Team is a team's own counter, which is not the sum of its players' scores.
type Team struct {
	Name  string
	Score int
}
