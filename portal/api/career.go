package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Account is who a player is.
type Account struct {
	Name     string     `json:"name"`
	Clan     *string    `json:"clan"`
	Banned   bool       `json:"banned"`
	JoinedAt *time.Time `json:"joined_at"`
}

func newAccount(a model.Account) Account {
	return Account{Name: a.Name, Clan: nonZero(a.ClanTag), Banned: a.Banned, JoinedAt: instant(a.JoinedAt)}
}

// Player is a player's profile.
type Player struct {
	Account
	Career
	Timed   *Timed   `json:"timed"`
	Weapons []Weapon `json:"weapons"`
}

// NewPlayer converts a profile.
func NewPlayer(p view.Profile) Player {
	return Player{newAccount(p.Account), newCareer(p.Career), newTimed(p.Timed), newWeapons(p.Weapons)}
}

// Career is what players and clans have in common.
type Career struct {
	LastPlayed *time.Time   `json:"last_played"`
	Totals     Totals       `json:"totals"`
	Ratings    []Rating     `json:"ratings"`
	Modes      []ModeTotals `json:"modes"`
	Maps       []MapTotals  `json:"maps"`
	MapCount   int          `json:"map_count"`
	Form       []Outcome    `json:"form"`
	Streak     int64        `json:"streak"`
	BestStreak int64        `json:"best_streak"`
	Rivals     []Rival      `json:"rivals"`
	RivalCount int          `json:"rival_count"`
	BestWins   []BestWin    `json:"best_wins"`
	Trophies   []Trophy     `json:"trophies"`
}

// Rating is a standing with its rank and history.
type Rating struct {
	Standing
	Rank       *int    `json:"rank"`
	Ranked     int     `json:"ranked"`
	Peak       *Point  `json:"peak"`
	Start      int32   `json:"start"`
	History    []Point `json:"history"`
	Streak     int64   `json:"streak"`
	BestStreak int64   `json:"best_streak"`
}

// Point is a rating after one match.
type Point struct {
	Match       int64     `json:"match"`
	At          time.Time `json:"at"`
	Rating      int32     `json:"rating"`
	Deviation   int16     `json:"deviation"`
	Provisional bool      `json:"provisional"`
}

// MapTotals is the totals on one map.
type MapTotals struct {
	Map    string `json:"map"`
	Totals Totals `json:"totals"`
}

// NewMapTotals converts the totals on one map.
func NewMapTotals(m view.MapTotals) MapTotals { return MapTotals{m.Map, newTotals(m.Totals)} }

// Outcome is the result of one match.
type Outcome struct {
	Match  int64  `json:"match"`
	Result string `json:"result"`
}

// Rival is the record against one opponent.
type Rival struct {
	Name    string `json:"name"`
	Matches int64  `json:"matches"`
	Record
}

// NewRival converts the record against one opponent.
func NewRival(r view.Rival) Rival { return Rival{r.Name, r.Met(), Record(r.Record)} }

// BestWin is a rated win over a strong opponent.
type BestWin struct {
	Match    int64  `json:"match"`
	Ladder   string `json:"ladder"`
	Opponent string `json:"opponent"`
	Rating   int32  `json:"rating"`
}

func newCareer(c view.Career) Career {
	return Career{
		LastPlayed: instant(c.LastPlayed), Totals: newTotals(c.Totals), Ratings: each(c.Ladders, newRating),
		Modes:    each(c.Modes, func(m view.ModeTotals) ModeTotals { return ModeTotals{newMode(m.Mode), newTotals(m.Totals)} }),
		Maps:     each(c.Maps, NewMapTotals),
		MapCount: c.MapCount, Form: each(c.Form, newOutcome), Streak: c.Streak, BestStreak: c.BestStreak,
		Rivals: each(c.Rivals, NewRival), RivalCount: c.RivalCount,
		Trophies: each(c.Trophies, newTrophy),
		BestWins: each(c.BestWins, func(w view.BestWin) BestWin { return BestWin{w.MatchID, w.Ladder.String(), w.Name, w.Rating} }),
	}
}

func newRating(card view.RatingHistory) Rating {
	return Rating{
		Standing: newStanding(card.Standing), Rank: nonZero(card.Rank), Ranked: card.Ranked,
		Peak: maybe(card.Peak, newPoint), Start: card.Openings[model.AllTime], History: each(card.Points, newPoint),
		Streak: card.Run.Streak, BestStreak: card.Run.BestStreak,
	}
}

func newPoint(p summary.Point) Point {
	return Point{Match: p.MatchID, At: model.UnixTime(p.At), Rating: p.Rating, Deviation: p.Deviation, Provisional: p.Provisional}
}

func newOutcome(o summary.Outcome) Outcome { return Outcome{o.MatchID, o.Result.String()} }

// Versus compares two players. Results and chances are A's.
type Versus struct {
	A       Player         `json:"a"`
	B       Player         `json:"b"`
	Duels   Record         `json:"duels"`
	DuelsA  Totals         `json:"duel_totals_a"`
	DuelsB  Totals         `json:"duel_totals_b"`
	Ladders []VersusLadder `json:"ladders"`
	Modes   []ModeRecord   `json:"modes"`
	Maps    []MapRecord    `json:"maps"`
	Form    []Outcome      `json:"form"`
	Against Record         `json:"team_games_against"`
	With    Record         `json:"team_games_with"`
}

// VersusLadder is two players on one ladder.
type VersusLadder struct {
	Ladder string `json:"ladder"`
	Record
	WinChance float64 `json:"win_chance"`
}

// MapRecord is a record on one map.
type MapRecord struct {
	Map string `json:"map"`
	Record
}

// ModeRecord is a record in one mode.
type ModeRecord struct {
	Mode Mode `json:"mode"`
	Record
}

// NewVersus converts a comparison.
func NewVersus(v view.Versus) Versus {
	return Versus{
		A: NewPlayer(v.A), B: NewPlayer(v.B), Duels: Record(v.Duels), DuelsA: newTotals(v.DuelsA), DuelsB: newTotals(v.DuelsB),
		Ladders: each(v.Ladders, func(l view.VersusLadder) VersusLadder {
			return VersusLadder{l.Ladder.String(), Record(l.Record), l.WinChance}
		}),
		Modes: each(v.Modes, func(m view.ModeRecord) ModeRecord { return ModeRecord{newMode(m.Mode), Record(m.Record)} }),
		Maps:  each(v.Maps, func(m view.MapRecord) MapRecord { return MapRecord{m.Map, Record(m.Record)} }),
		Form:  each(v.Form, newOutcome), Against: Record(v.Against), With: Record(v.With),
	}
}
