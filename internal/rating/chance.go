package rating

import "github.com/sauerworld/sauerworld/internal/model"

// Chance returns the chance that side a beats side b on a ladder at now, in Unix seconds. A side is
// the standings of each of its players, or of its one clan. Someone without any counts as a newcomer,
// and so does an empty side.
func Chance(ladder model.Ladder, now int64, a, b []model.Standings) float64 {
	return WinChance(side(a, ladder, now), side(b, ladder, now))
}

func side(members []model.Standings, ladder model.Ladder, now int64) model.Rating {
	if len(members) == 0 {
		return Current(nil, ladder, now)
	}
	ratings := make([]model.Rating, len(members))
	for i, standings := range members {
		ratings[i] = Current(standings, ladder, now)
	}
	return Team(ratings)
}
