package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

// How a rating starts and ages.
const (
	StartValue      = 1500
	StartDeviation  = 350
	StartVolatility = 0.06
	// SeededDeviation goes with a first rating that is taken from the player's other ladders.
	SeededDeviation = 250
	// IdleVariance is added to the deviation's square for each day without a game.
	IdleVariance = 25
)

// What it takes to have a rank.
const (
	MinGames     = 10
	MinOpponents = 3
	MaxDeviation = 150
	MaxIdleDays  = 60
)

// DailyCap is the number of games of one pairing that are rated in a UTC day.
const DailyCap = 5

// Current returns the rating that a competitor brings to a game on a ladder at now, in Unix seconds.
func Current(standings model.Standings, ladder model.Ladder, now int64) model.Rating {
	if s := standings.On(ladder); s != nil {
		r := s.Rating
		idleDays := max(now-s.LastPlayed, 0) / model.SecondsPerDay
		r.Deviation = min(math.Sqrt(r.Deviation*r.Deviation+IdleVariance*float64(idleDays)), StartDeviation)
		return r
	}
	if len(standings) == 0 {
		return model.Rating{Value: StartValue, Deviation: StartDeviation, Volatility: StartVolatility}
	}
	var sum float64
	for i := range standings {
		sum += standings[i].Rating.Value
	}
	return model.Rating{Value: sum / float64(len(standings)), Deviation: SeededDeviation, Volatility: StartVolatility}
}

// Team returns the rating of players who play as one side.
func Team(members []model.Rating) model.Rating {
	var value, variance float64
	for _, r := range members {
		value += r.Value
		variance += r.Deviation * r.Deviation
	}
	n := float64(len(members))
	return model.Rating{Value: value / n, Deviation: math.Sqrt(variance / n)}
}

// AfterMatch returns a member's rating after own has met other. Each member is expected to do as
// the whole side is, so a strong player in a weak team is not blamed for it. In a duel, own is r.
func AfterMatch(r, own, other model.Rating, result model.Result) model.Rating {
	other.Value += r.Value - own.Value
	score := [...]float64{model.Win: 1, model.Draw: 0.5, model.Loss: 0}[result]
	return Update(r, Game{Opponent: other, Score: score})
}

// Missing returns what a standing lacks for a rank at now, in Unix seconds.
func Missing(s *model.Standing, now int64) model.Missing {
	idleDays := max(now-s.LastPlayed, 0) / model.SecondsPerDay
	return model.Missing{
		Games:     max(MinGames-int(s.Games()), 0),
		Opponents: max(MinOpponents-len(s.Opponents), 0),
		Unsettled: idleDays > settledDays(s),
		Idle:      idleDays >= MaxIdleDays,
	}
}

// Provisional reports whether too little is known of a standing to trust it at now, in Unix seconds.
func Provisional(s *model.Standing, now int64) bool {
	missing := Missing(s, now)
	return missing.Games > 0 || missing.Opponents > 0 || missing.Unsettled
}

// RankedUntil returns the first moment at which a standing has no rank if no game is played,
// in Unix seconds, or 0 if it has none to begin with.
func RankedUntil(s *model.Standing) int64 {
	if Missing(s, s.LastPlayed) != (model.Missing{}) {
		return 0
	}
	return s.LastPlayed + min(settledDays(s)+1, MaxIdleDays)*model.SecondsPerDay
}

// settledDays returns the most idle days that leave the deviation within MaxDeviation.
func settledDays(s *model.Standing) int64 {
	return int64(math.Floor((MaxDeviation*MaxDeviation - s.Rating.Deviation*s.Rating.Deviation) / IdleVariance))
}

// Round returns a rating as it is shown and ranked.
func Round(value float64) int32 { return int32(math.Round(value)) }
