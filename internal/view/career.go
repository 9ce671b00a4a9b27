package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// Career is what players' and clans' pages have in common. For a clan it covers clan matches only.
type Career struct {
	Totals model.Totals
	// LastPlayed is zero before the first counted match. For a clan it is any member's.
	LastPlayed time.Time
	Ladders    []RatingHistory
	// Modes and Maps are most played first. Maps holds only the top few of MapCount.
	Modes    []ModeTotals
	Maps     []MapTotals
	MapCount int
	// Form holds the last ten results, oldest first.
	Form []summary.Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int
	// Rivals is most met first.
	Rivals   []Rival
	BestWins []BestWin
}

// RatingHistory is a standing with its history.
type RatingHistory struct {
	Standing
	// Peak is nil while the rating has only been provisional.
	Peak *summary.Point
	// Points is oldest first, and holds the peak.
	Points []summary.Point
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
	summary.BestWin
	Name string
}

// Profile is a player's page, but for the match history.
type Profile struct {
	Account model.Account
	Career
	// Timed and Weapons cover only the matches that have a record.
	Timed   model.Timed
	Weapons model.Weapons
}

// ClanProfile is a clan's page, but for its matches and log entries.
type ClanProfile struct {
	Clan    model.Clan
	Members []Member
	Career
}

// Leader returns the name of the clan's leader, or "" if it has none or a banned one.
func (p ClanProfile) Leader() string {
	for _, m := range p.Members {
		if m.Account.ID == p.Clan.LeaderID {
			return m.Account.Name
		}
	}
	return ""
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
	Form []summary.Outcome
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
