package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The bounds of a series.
const (
	// SeriesGap is the longest time between the ends of two of its games.
	SeriesGap = 30 * time.Minute
	// MaxSeriesGames is the most games that it has. The next starts another.
	MaxSeriesGames = 25
)

// SeriesKind says who plays a series.
type SeriesKind uint8

// The kinds.
const (
	DuelSeries SeriesKind = iota // two players
	TeamSeries                   // two teams, each of the same players throughout
	War                          // two clans, whoever plays for them
)

// String returns the kind as the API spells it.
func (k SeriesKind) String() string { return [...]string{"duels", "teams", "war"}[k] }

// Series is consecutive games between the same two sides.
type Series struct {
	Kind SeriesKind
	// Sides has the one with more wins first.
	Sides [2]SeriesSide
	// Games are in the order of play. There is at least one.
	Games []SeriesGame
	// OpenUntil is the time by which another game must end to be part of it. It is zero once that has passed.
	OpenUntil time.Time
}

// ID is that of the first game.
func (s Series) ID() int64 { return s.Games[0].ID }

// EndedAt is when the last game ended.
func (s Series) EndedAt() time.Time { return s.Games[len(s.Games)-1].EndedAt }

// Over reports whether no further game can be played in it.
func (s Series) Over() bool { return s.OpenUntil.IsZero() }

// Record counts the games from the first side's point of view.
func (s Series) Record() model.Record {
	wins, losses := s.Sides[0].Wins, s.Sides[1].Wins
	return model.Record{Wins: wins, Draws: int64(len(s.Games)) - wins - losses, Losses: losses}
}

// Notable reports whether the series is more than a single game of players.
func (s Series) Notable() bool { return s.Kind == War || len(s.Games) > 1 }

// SeriesSide is a player, a team or a clan, over a whole series.
type SeriesSide struct {
	// ClanTag is set in a war.
	ClanTag string
	Wins    int64
	// Players has everyone who played for the side, the most frags first. Totals is their sum.
	Players []SeriesPlayer
	Totals  model.Totals
}

// SeriesPlayer is one player's sums.
type SeriesPlayer struct {
	// Line is of their first game, and says who they are.
	Line   Line
	Totals model.Totals
}

// SeriesGame is a match, with its sides in the order of the series.
type SeriesGame struct {
	Match
	Opponents [2]Side
}

// WarQuery selects a clan's wars.
type WarQuery struct {
	Clan string
	// Against is another clan's tag, or empty for all.
	Against string
	Outcome WarOutcome
	model.Paging
}

// WarOutcome is how a war has gone for a clan. Its value is as addresses and the API spell it.
type WarOutcome string

// The outcomes. A war is open until it is over, whoever leads.
const (
	AnyOutcome WarOutcome = ""
	WarWon     WarOutcome = "win"
	WarDrawn   WarOutcome = "draw"
	WarLost    WarOutcome = "loss"
	WarOpen    WarOutcome = "open"
)

// WarOutcomes lists the outcomes that a war can have.
func WarOutcomes() []WarOutcome { return []WarOutcome{WarWon, WarDrawn, WarLost, WarOpen} }

// WarRow is a war from one clan's point of view.
type WarRow struct {
	// ID is that of its first game.
	ID      int64
	Against string
	Outcome WarOutcome
	// Games counts its games, and Maps has the map of each.
	Games   model.Record
	Maps    []string
	EndedAt time.Time
}

// WarRecord counts wars by their outcome.
type WarRecord struct {
	model.Record
	Open int64
}

// Add counts one more war.
func (r *WarRecord) Add(outcome WarOutcome) {
	switch outcome {
	case WarWon:
		r.Wins++
	case WarDrawn:
		r.Draws++
	case WarLost:
		r.Losses++
	default:
		r.Open++
	}
}

// Of returns the number of wars with an outcome.
func (r WarRecord) Of(outcome WarOutcome) int64 {
	return map[WarOutcome]int64{AnyOutcome: r.Games() + r.Open, WarWon: r.Wins, WarDrawn: r.Draws, WarLost: r.Losses, WarOpen: r.Open}[outcome]
}

// Wars is a page of a clan's wars, the latest first.
type Wars struct {
	// Clan and Against are the query's, as they are spelled today.
	Clan, Against string
	// Record is of all that the query selects, whatever its Outcome.
	Record WarRecord
	model.Page[WarRow]
	// Challenges are those that stand, and the accepted ones of the last days, by date.
	Challenges []Challenge
}

// Challenge is a challenge with the war that came of it.
type Challenge struct {
	model.Challenge
	// War is nil until it has been played.
	War *WarRow
}
