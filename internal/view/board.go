package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Standing is a standing as of now.
type Standing struct {
	Ladder model.Ladder
	// Rating is rounded. Deviation has grown with the idle days.
	Rating, Deviation int
	// Rank is 0 without one. Equal ratings share it. Ranked is the number who have one.
	Rank, Ranked int
	Missing      model.Missing
	// Change is that of the last RecentDays.
	Change int
	model.Record
	// Form holds the last five results, oldest first.
	Form       []model.Result
	LastPlayed time.Time
}

// LadderQuery asks for a page of a ladder.
type LadderQuery struct {
	Ladder model.Ladder
	// Unranked asks for the provisional and idle instead.
	Unranked bool
	// Find names a player, or a clan on the clan ladder, whose row starts the page. It chooses
	// the ranked or unranked list by itself, and gives way to a cursor.
	Find string
	// Above is how many rows come before the one that is found, if the page has room.
	Above int
	model.Paging
}

// LadderBoard is a page of a ladder.
type LadderBoard struct {
	Ladder   model.Ladder
	Unranked bool
	// Total counts the rows of all pages.
	Total int
	model.Page[LadderRow]
}

// LadderRow is one line of a ladder.
type LadderRow struct {
	// Account is zero on the clan ladder, and Clan on the others.
	Account model.Account
	Clan    model.Clan
	Standing
}

// TotalsQuery asks for a page of a totals board.
type TotalsQuery struct {
	By     model.Metric
	Mode   model.Mode
	Period model.Period
	// Find names a player whose row starts the page. It gives way to a cursor.
	Find string
	// Above is how many rows come before the one that is found, if the page has room.
	Above int
	model.Paging
}

// TotalsBoard is a page of a totals board.
type TotalsBoard struct {
	Minimum Minimum
	// Total counts the rows of all pages.
	Total int
	model.Page[TotalsRow]
}

// Minimum is what it takes to be on a totals board. A field is 0 where it does not apply.
type Minimum struct {
	Matches int64
	// Minutes is of play, for figures per minute.
	Minutes int64
	// ShotDamage is for accuracy, and Fights, the sum of frags and deaths, for K/D.
	ShotDamage, Fights int64
}

// MetBy reports whether totals are enough. They say nothing of minutes.
func (m Minimum) MetBy(t *model.Totals) bool {
	return t.Matches >= m.Matches && t.ShotDamage >= m.ShotDamage && max(t.Frags, 0)+t.Deaths >= m.Fights
}

// TotalsRow is one line of a totals board, or of a map's or server's best players.
type TotalsRow struct {
	// Rank is shared by equal values.
	Rank    int
	Account model.Account
	Totals  model.Totals
	// Timed is set on a board of one of [model.TimedMetrics].
	Timed model.Timed
}
