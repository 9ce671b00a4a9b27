package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Standing is a place on a ladder as of now.
type Standing struct {
	Ladder    string `json:"ladder"`
	Rating    int    `json:"rating"`
	Deviation int    `json:"deviation"`
	Change    int    `json:"change_30d"`
	Record
	Missing    *Missing   `json:"missing"`
	Form       []string   `json:"form"`
	LastPlayed *time.Time `json:"last_played"`
}

// Missing is what stands in the way of a rank.
type Missing struct {
	Games     int  `json:"games"`
	Opponents int  `json:"opponents"`
	Unsettled bool `json:"unsettled"`
	Idle      bool `json:"idle"`
}

func newStanding(s view.Standing) Standing {
	return Standing{
		Ladder: s.Ladder.String(), Rating: s.Rating, Deviation: s.Deviation, Change: s.Change, Record: Record(s.Record),
		Missing: nonZero(Missing(s.Missing)), Form: each(s.Form, model.Result.String), LastPlayed: instant(s.LastPlayed),
	}
}

// Board is a page of a ladder or of a totals board.
type Board struct {
	By            string `json:"by"`
	Total         int    `json:"total"`
	MinMatches    *int64 `json:"min_matches"`
	MinMinutes    *int64 `json:"min_minutes"`
	MinShotDamage *int64 `json:"min_shotdamage"`
	MinFights     *int64 `json:"min_frags_and_deaths"`
	List[BoardRow]
}

// BoardRow has a Standing on a ladder, and Totals on any other board. One that goes by time in play has Timed too.
type BoardRow struct {
	Rank     *int      `json:"rank"`
	Name     string    `json:"name"`
	Clan     *string   `json:"clan"`
	Standing *Standing `json:"standing"`
	Totals   *Totals   `json:"totals"`
	Timed    *Timed    `json:"timed"`
}

// NewLadder converts a page of a ladder.
func NewLadder(b view.LadderBoard) Board {
	return Board{By: b.Ladder.String(), Total: b.Total, List: NewList(b.Page, func(row view.LadderRow) BoardRow {
		name, clan := row.Account.Name, row.Account.ClanTag
		if b.Ladder == model.ClanLadder {
			name, clan = row.Clan.Tag, row.Clan.Tag
		}
		return BoardRow{Rank: nonZero(row.Rank), Name: name, Clan: nonZero(clan), Standing: new(newStanding(row.Standing))}
	})}
}

// NewTotalsBoard converts a page of a totals board.
func NewTotalsBoard(by model.Metric, b view.TotalsBoard) Board {
	least := b.Minimum
	return Board{
		By: string(by), Total: b.Total, List: NewList(b.Page, newTotalsRow),
		MinMatches: &least.Matches, MinMinutes: nonZero(least.Minutes), MinShotDamage: nonZero(least.ShotDamage), MinFights: nonZero(least.Fights),
	}
}

func newTotalsRow(row view.TotalsRow) BoardRow {
	return BoardRow{
		Rank: &row.Rank, Name: row.Account.Name, Clan: nonZero(row.Account.ClanTag), Totals: new(newTotals(row.Totals)), Timed: newTimed(row.Timed),
	}
}
