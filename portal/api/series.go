package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/view"
)

// Series is consecutive games between the same two sides.
type Series struct {
	ID        int64        `json:"id"`
	Kind      string       `json:"kind"`
	EndedAt   *time.Time   `json:"ended_at"`
	OpenUntil *time.Time   `json:"open_until"`
	Draws     int64        `json:"draws"`
	Sides     []SeriesSide `json:"sides"`
	Games     []SeriesGame `json:"games"`
}

// SeriesSide is a player, a team or a clan, over a whole series.
type SeriesSide struct {
	Clan    *string        `json:"clan"`
	Wins    int64          `json:"wins"`
	Totals  Totals         `json:"totals"`
	Players []SeriesPlayer `json:"players"`
}

// SeriesPlayer is one player's sums.
type SeriesPlayer struct {
	Name    string `json:"name"`
	Deleted bool   `json:"deleted"`
	Totals  Totals `json:"totals"`
}

// SeriesGame is one game. Its lists are in the order of the series' sides.
type SeriesGame struct {
	Match   int64      `json:"match"`
	EndedAt *time.Time `json:"ended_at"`
	Mode    Mode       `json:"mode"`
	Map     string     `json:"map"`
	Scores  []int      `json:"scores"`
	Results []*string  `json:"results"`
}

// NewSeries converts a series.
func NewSeries(s view.Series) Series {
	return Series{
		ID: s.ID(), Kind: s.Kind.String(), EndedAt: instant(s.EndedAt()), OpenUntil: instant(s.OpenUntil), Draws: s.Record().Draws,
		Sides: each(s.Sides[:], newSeriesSide), Games: each(s.Games, newSeriesGame),
	}
}

func newSeriesSide(side view.SeriesSide) SeriesSide {
	return SeriesSide{
		Clan: nonZero(side.ClanTag), Wins: side.Wins, Totals: newTotals(side.Totals),
		Players: each(side.Players, func(p view.SeriesPlayer) SeriesPlayer {
			return SeriesPlayer{Name: p.Line.Name, Deleted: p.Line.Gone, Totals: newTotals(p.Totals)}
		}),
	}
}

func newSeriesGame(g view.SeriesGame) SeriesGame {
	return SeriesGame{
		Match: g.ID, EndedAt: instant(g.EndedAt), Mode: newMode(g.Mode), Map: g.Map,
		Scores:  each(g.Opponents[:], func(side view.Side) int { return side.Score }),
		Results: each(g.Opponents[:], func(side view.Side) *string { return nonZero(side.Result.String()) }),
	}
}

// Wars is a page of a clan's wars.
type Wars struct {
	Record WarRecord `json:"record"`
	List[War]
	Challenges []Challenge `json:"challenges"`
}

// WarRecord counts wars by their outcome.
type WarRecord struct {
	Record
	Open int64 `json:"open"`
}

// War is a war from one clan's point of view.
type War struct {
	Series  int64      `json:"series"`
	Against string     `json:"against"`
	Result  string     `json:"result"`
	Games   Record     `json:"games"`
	Maps    []string   `json:"maps"`
	EndedAt *time.Time `json:"ended_at"`
}

// Challenge is one clan's offer of a war to another.
type Challenge struct {
	ID     int64      `json:"id"`
	From   string     `json:"from"`
	To     string     `json:"to"`
	At     *time.Time `json:"at"`
	Size   int        `json:"size"`
	State  string     `json:"state"`
	Series *int64     `json:"series"`
}

// NewWars converts a page of wars.
func NewWars(w view.Wars) Wars {
	return Wars{Record: WarRecord{Record(w.Record.Record), w.Record.Open}, List: NewList(w.Page, newWar), Challenges: each(w.Challenges, newChallenge)}
}

func newWar(w view.WarRow) War {
	return War{Series: w.ID, Against: w.Against, Result: string(w.Outcome), Games: Record(w.Games), Maps: w.Maps, EndedAt: instant(w.EndedAt)}
}

func newChallenge(c view.Challenge) Challenge {
	return Challenge{
		ID: c.ID, From: c.Clan, To: c.Rival, At: instant(c.At), Size: c.Size, State: string(c.State),
		Series: maybe(c.War, func(w view.WarRow) int64 { return w.ID }),
	}
}
