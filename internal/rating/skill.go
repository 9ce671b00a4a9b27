// Package rating says how matches move ratings, and what a rank takes, as pure functions.
// docs/ratings.md states the method and its constants.
//
// A Kalman filter follows each competitor's skill on all ladders together (skill.go). A match is one
// noisy measure of the gap between two sides (margin.go). The rating that is shown follows the
// filter's mean, under rules that players can rely on (game.go). Chances come from the filter itself.
package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The filter works in units: one is the noise in what a single duel shows.
const (
	pointsPerUnit = 265.0

	startVariance = StartDeviation * StartDeviation / (pointsPerUnit * pointsPerUnit)
	// correlation is that between a newcomer's skills on any two ladders.
	correlation = 0.68
	// Skill changes, so each day and each game add doubt.
	dayVariance  = IdleVariance / (pointsPerUnit * pointsPerUnit)
	gameVariance = 0.03 * 0.03

	// Newcomers are weaker than regulars, and get better. Games add practiceGain to a mean in all,
	// each game practiceRate of what is left.
	practiceGain = 1.0
	practiceRate = 0.05
)

// slot returns a ladder's index in a [model.Skill]. A clan plays only team games.
func slot(ladder model.Ladder) int { return int(min(ladder, model.TeamLadder) - model.InstaDuel) }

// startCovariance returns a newcomer's covariance between two slots.
func startCovariance(i, j int) float64 {
	if i == j {
		return startVariance
	}
	return startVariance * correlation
}

// skillAt returns what is known of a competitor at now, in Unix seconds.
func skillAt(standings model.Standings, now int64) model.Skill {
	if len(standings) == 0 {
		return freshSkill(model.Rating{Value: StartValue, Deviation: StartDeviation})
	}
	last := &standings[0]
	for i := range standings {
		if standings[i].Skill.Games > last.Skill.Games {
			last = &standings[i]
		}
	}
	skill := last.Skill
	if skill.Games == 0 { // The standing is of older rules, or its skill was damaged.
		skill = freshSkill(last.Rating)
	}
	// The doubt grows towards a newcomer's, and never past it.
	forgotten := min((dayVariance*float64(idleDays(last, now))+gameVariance)/startVariance, 1)
	for i := range skill.Covariance {
		for j := range skill.Covariance[i] {
			skill.Covariance[i][j] += forgotten * (startCovariance(i, j) - skill.Covariance[i][j])
		}
	}
	return skill
}

// freshSkill returns the skill of someone of whom only one rating is known.
func freshSkill(r model.Rating) (skill model.Skill) {
	doubt := r.Deviation / StartDeviation
	for i := range skill.Means {
		skill.Means[i] = (r.Value - StartValue) / pointsPerUnit
		for j := range skill.Means {
			skill.Covariance[i][j] = doubt * doubt * startCovariance(i, j)
		}
	}
	return skill
}

// A measure is what a match showed of the gap between two sides, as one member of one side sees it.
type measure struct {
	// surprise is how much better the side did than expected, and variance that of the surprise.
	surprise, variance float64
	// weight is the member's part in the side: 1 in a duel.
	weight float64
}

// learn is the filter's update, from a match on the ladder in a slot.
func learn(skill *model.Skill, slot int, m measure) {
	with, gain := skill.Covariance[slot], m.weight/m.variance
	for i, a := range with {
		skill.Means[i] += a * gain * m.surprise
		for j, b := range with {
			skill.Covariance[i][j] -= a * b * gain * m.weight
		}
	}
}

// practise adds what players tend to learn from their next game.
func practise(skill *model.Skill) {
	gain := practiceGain * practiceRate * math.Exp(float64(skill.Games)*logPracticeLeft)
	for i := range skill.Means {
		skill.Means[i] += gain
	}
}

var logPracticeLeft = math.Log(1 - practiceRate)

// limitRise scales back the move of all means from before, so that a slot's does not rise past a rating.
func limitRise(skill *model.Skill, before [4]float64, slot int, highest float64) {
	rise, allowed := skill.Means[slot]-before[slot], max((highest-StartValue)/pointsPerUnit-before[slot], 0)
	if rise > allowed {
		for i := range before {
			skill.Means[i] = before[i] + (skill.Means[i]-before[i])*allowed/rise
		}
	}
}

// ratingOf returns the filter's own view of one slot, in points.
func ratingOf(skill *model.Skill, slot int) model.Rating {
	return model.Rating{
		Value:     StartValue + pointsPerUnit*skill.Means[slot],
		Deviation: pointsPerUnit * math.Sqrt(skill.Covariance[slot][slot]),
	}
}
