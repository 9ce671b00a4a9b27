package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// luck is how far, in units, one game's form can be from a side's skill.
	luck = 0.585
	// steepness makes the logistic curve fit the normal one. Its tails are longer, so nothing is ever certain.
	steepness = 1.7
)

// Estimate is how strong a competitor or a whole side is on one ladder, at one time.
type Estimate struct {
	// Rating is what is shown.
	model.Rating
	// mean and variance are the filter's, in units.
	mean, variance float64
}

// Current returns what a competitor brings to a game on a ladder at now, in Unix seconds.
func Current(standings model.Standings, ladder model.Ladder, now int64) Estimate {
	skill := skillAt(standings, now)
	return estimate(standings, &skill, ladder, now)
}

func estimate(standings model.Standings, skill *model.Skill, ladder model.Ladder, now int64) Estimate {
	at := slot(ladder)
	e := Estimate{mean: skill.Means[at], variance: skill.Covariance[at][at]}
	if s := standings.On(ladder); s != nil {
		e.Value = s.Rating.Value
		e.Deviation = min(math.Sqrt(s.Rating.Deviation*s.Rating.Deviation+IdleVariance*float64(idleDays(s, now))), StartDeviation)
		return e
	}
	// A first rating is no higher than one that has been earned, so that it cannot get round maxLead.
	best := float64(StartValue)
	for i := range standings {
		best = max(best, standings[i].Rating.Value)
	}
	e.Rating = ratingOf(skill, at)
	e.Value = min(e.Value, best)
	return e
}

// Side returns the estimate of a side, from the standings of each of its players or of its one clan.
// Someone without any counts as a newcomer, and so does an empty side.
func Side(ladder model.Ladder, now int64, members []model.Standings) Estimate {
	if len(members) == 0 {
		return Current(nil, ladder, now)
	}
	var side Estimate
	for _, standings := range members {
		side.add(Current(standings, ladder, now), 1/float64(len(members)))
	}
	return side
}

// add puts a member into a side's weighted mean.
func (e *Estimate) add(member Estimate, weight float64) {
	e.Value += weight * member.Value
	e.Deviation += weight * member.Deviation
	e.mean += weight * member.mean
	e.variance += weight * weight * member.variance
}

// WinChance returns the chance that a beats b, allowing for the doubt about both.
func WinChance(a, b Estimate) float64 {
	return 1 / (1 + math.Exp(steepness*(b.mean-a.mean)/math.Sqrt(a.variance+b.variance+luck*luck)))
}
