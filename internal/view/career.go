package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Career is what players' and clans' pages have in common. For a clan it covers clan matches only.
type Career struct {
	Totals model.Totals
	// LastPlayed is zero before the first counted match. For a clan it is any member's.
	LastPlayed time.Time
	Ladders    []LadderCard
	// Modes and Maps are most played first. Maps holds only the top few of MapCount.
	Modes    []ModeTotals
	Maps     []MapTotals
	MapCount int
	// Form holds the last ten results, oldest first.
	Form []model.Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int
	// Rivals is most met first.
	Rivals   []Rival
	BestWins []BestWin
}

// LadderCard is a standing with its history.
type LadderCard struct {
	Standing
	// Peak is nil while the rating has only been provisional.
	Peak *model.Point
	// Points is oldest first, and holds the peak.
	Points []model.Point
}

// ModeTotals is the totals in one mode.
type ModeTotals struct {
	Mode   model.Mode
	Totals model.Totals
}

// MapTotals is the totals on one map.
type MapTotals struct {
	Map    string
	Totals model.Totals
}

// Rival is the record against one opponent.
type Rival struct {
	// Name is an account's name, or a clan's tag.
	Name string
	model.Record
}

// BestWin is a best win with its opponent's name or tag.
type BestWin struct {
	model.BestWin
	Name string
}

// Profile is a player's page, but for the match history.
type Profile struct {
	Account model.Account
	Career
}

// ClanProfile is a clan's page, but for its matches and log entries.
type ClanProfile struct {
	Clan    model.Clan
	Members []Member
	Career
}

// Member is one line of a clan's roster.
type Member struct {
	Account    model.Account
	Totals     model.Totals
	LastPlayed time.Time
	// Standings carry no ranks.
	Standings []Standing
}

// ClanRow is one line of the list of clans.
type ClanRow struct {
	Clan model.Clan
	// Standing is nil before the first rated clan match.
	Standing *Standing
	// Totals covers clan matches. LastPlayed is any member's.
	Totals     model.Totals
	LastPlayed time.Time
}

// Versus compares two players, but for the list of their matches. Results are A's.
type Versus struct {
	A, B Profile
	// Duels is the duel score, and DuelsA and DuelsB each player's totals in those duels.
	Duels          model.Record
	DuelsA, DuelsB model.Totals
	// Ladders has an entry for each players' ladder on which either has played.
	Ladders []VersusLadder
	// Maps is most played first.
	Maps []MapRecord
	// Form holds the latest duels, oldest first.
	Form []model.Outcome
	// Against and With count team games on opposite sides and on the same side.
	Against, With model.Record
}

// VersusLadder is two players on one ladder.
type VersusLadder struct {
	Ladder model.Ladder
	// Record is empty for the team ladder.
	Record model.Record
	// WinChance is A's, today.
	WinChance float64
}

// MapRecord is a record on one map.
type MapRecord struct {
	Map string
	model.Record
}
