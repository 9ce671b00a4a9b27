package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

// How a rating starts and ages.
const (
	StartValue     = 1500
	StartDeviation = 350
	// IdleVariance is added to the deviation's square for each day without a game.
	IdleVariance = 14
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

// idleDays returns the whole days from a standing's last game to now, in Unix seconds.
func idleDays(s *model.Standing, now int64) int64 {
	return max(now-s.LastPlayed, 0) / model.SecondsPerDay
}

// Missing returns what a standing lacks for a rank at now, in Unix seconds.
func Missing(s *model.Standing, now int64) model.Missing {
	idle := idleDays(s, now)
	return model.Missing{
		Games:     max(MinGames-int(s.Games()), 0),
		Opponents: max(MinOpponents-len(s.Opponents), 0),
		Unsettled: idle > settledDays(s),
		Idle:      idle >= MaxIdleDays,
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
