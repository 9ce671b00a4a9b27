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
	// Run covers all modes.
	summary.Run
	// Rivals is most met first, and holds only the top few of RivalCount.
	Rivals     []Rival
	RivalCount int
	BestWins   []BestWin
	Trophies   []model.Participation
}

// RatingHistory is a standing with its history.
type RatingHistory struct {
	Standing
	// Peak is nil while the rating has only been provisional.
	Peak *summary.Point
	// Points is oldest first, and holds the peak.
	Points []summary.Point
	// Openings has, for each period with a game, the rating before the first of them.
	Openings map[model.Period]int32
	// Run covers the rated games on this ladder.
	Run summary.Run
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
	// Record covers duels in any mode, rated or not, or clan matches. Undecided counts those without a result.
	model.Record
	Undecided int64
}

// Met returns the number of matches against the opponent.
func (r Rival) Met() int64 { return r.Games() + r.Undecided }

// CareerOrder is a way to sort the maps of a career.
type CareerOrder string

// The orders. All but ByName put the highest first, and of equal ones the most played.
const (
	ByMatches  CareerOrder = "matches"
	ByWinRate  CareerOrder = "won"
	ByKD       CareerOrder = "kd"
	ByAccuracy CareerOrder = "accuracy"
	ByName     CareerOrder = "name"
)

// CareerOrders returns the orders, the default first.
func CareerOrders() []CareerOrder {
	return []CareerOrder{ByMatches, ByWinRate, ByKD, ByAccuracy, ByName}
}

// Of returns the value that some totals are sorted by. One that is unknown comes after all others.
func (o CareerOrder) Of(t model.Totals) float64 {
	value, known := 0.0, true
	switch o {
	case ByWinRate:
		value, known = t.WinRate()
	case ByKD:
		value = t.KD()
	case ByAccuracy:
		value, known = t.Accuracy()
	case ByMatches:
		value = float64(t.Matches)
	case ByName:
	}
	if !known {
		return -1
	}
	return value
}

// CareerQuery asks for a page of a player's or clan's maps or rivals.
type CareerQuery struct {
	// Name is a player's, or if Clan is set a clan's tag.
	Name string
	Clan bool
	// Mode and Order are for maps.
	Mode  model.Mode
	Order CareerOrder
	model.Paging
}

// CareerList answers a [CareerQuery].
type CareerList[T any] struct {
	// Query has the name as it is stored.
	Query CareerQuery
	model.Page[T]
	// Total counts the rows of all pages.
	Total int
	// Modes is those that the career has a match in.
	Modes []model.Mode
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
	Wars    Wars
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
	// Duels covers their duels in any mode, rated or not. DuelsA and DuelsB are each player's totals in those.
	Duels          model.Record
	DuelsA, DuelsB model.Totals
	// Ladders has an entry for each players' ladder on which either has played.
	Ladders []VersusLadder
	// Modes and Maps divide the duels up, the most played first.
	Modes []ModeRecord
	Maps  []MapRecord
	// Form holds the latest duels, oldest first.
	Form []summary.Outcome
	// Against and With cover team games on opposite sides and on the same side, and FreeForAll the other matches that both were in.
	Against, With, FreeForAll model.Record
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

// ModeRecord is a record in one mode.
type ModeRecord struct {
	Mode model.Mode
	model.Record
}
