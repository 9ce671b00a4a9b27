package model

import "time"

// CareerView is what players' and clans' pages have in common. For a clan it covers clan matches only.
type CareerView struct {
	Totals Totals
	// LastPlayed is zero before the first counted match. For a clan it is any member's.
	LastPlayed time.Time
	Ladders    []LadderCard
	// Modes and Maps are most played first. Maps holds only the top few of MapCount.
	Modes    []ModeTotals
	Maps     []MapTotals
	MapCount int
	// Form holds the last ten results, oldest first.
	Form []Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int
	// Rivals is most met first.
	Rivals   []RivalView
	BestWins []BestWinView
}

// LadderCard is a standing with its history.
type LadderCard struct {
	StandingView
	// Peak is nil while the rating has only been provisional.
	Peak *Point
	// Points is oldest first, and holds the peak.
	Points []Point
}

// ModeTotals is the totals in one mode.
type ModeTotals struct {
	Mode   Mode
	Totals Totals
}

// MapTotals is the totals on one map.
type MapTotals struct {
	Map    string
	Totals Totals
}

// RivalView is the record against one opponent.
type RivalView struct {
	// Name is an account's name, or a clan's tag.
	Name string
	Record
}

// BestWinView is a [BestWin] with its opponent's name or tag.
type BestWinView struct {
	BestWin
	Name string
}

// Profile is a player's page, but for the match history.
type Profile struct {
	Account Account
	CareerView
}

// ClanProfile is a clan's page, but for its matches and log entries.
type ClanProfile struct {
	Clan    Clan
	Members []Member
	CareerView
}

// Member is one line of a clan's roster.
type Member struct {
	Account    Account
	Totals     Totals
	LastPlayed time.Time
	// Standings carry no ranks.
	Standings []StandingView
}

// ClanRow is one line of the list of clans.
type ClanRow struct {
	Clan Clan
	// Standing is nil before the first rated clan match.
	Standing *StandingView
	// Totals covers clan matches. LastPlayed is any member's.
	Totals     Totals
	LastPlayed time.Time
}

// Versus compares two players, but for the list of their matches. Results are A's.
type Versus struct {
	A, B Profile
	// Duels is the duel score, and DuelsA and DuelsB each player's totals in those duels.
	Duels          Record
	DuelsA, DuelsB Totals
	// Ladders has an entry for each players' ladder on which either has played.
	Ladders []VersusLadder
	// Maps is most played first.
	Maps []MapRecord
	// Form holds the latest duels, oldest first.
	Form []Outcome
	// Against and With count team games on opposite sides and on the same side.
	Against, With Record
}

// VersusLadder is two players on one ladder.
type VersusLadder struct {
	Ladder Ladder
	// Record is empty for the team ladder.
	Record Record
	// WinChance is A's, today.
	WinChance float64
}

// MapRecord is a record on one map.
type MapRecord struct {
	Map string
	Record
}
