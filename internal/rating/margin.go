package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// A lead shows a gap of leadSlope units for each of its standard errors, which levels off at leadCap.
	leadSlope = 0.70
	leadCap   = 4.15
	// winGap is what the narrowest win shows, and maxGap what the widest does.
	winGap = 0.55
	maxGap = leadCap + winGap
	// quietScore is added to the total score, so that 1 : 0 says little.
	quietScore = 10
	// fullScore is the total of a long duel. A higher one, as in capture, counts only by its shares.
	fullScore = 150
	// damageWeight is how much of a duel's lead is taken from damage, which is less a matter of luck than frags.
	damageWeight = 0.5
)

// gapShown returns how far above the loser a match puts the winner, who was expected to be so far above.
// It is never below [winGap].
func gapShown(m model.Margin, expected float64) float64 {
	winner, loser := float64(max(m.Winner.Score, 0)), float64(max(m.Loser.Score, 0))
	total, byScore := winner+loser, winner-loser
	lead := byScore
	if damage := float64(m.Winner.Damage + m.Loser.Damage); damage > 0 {
		lead += damageWeight * (total*float64(m.Winner.Damage-m.Loser.Damage)/damage - byScore)
	}
	if !m.Forfeit {
		return gapOfLead(lead, total)
	}
	// To quit is worse than to play on: it never counts as less than the frags show, nor as better than was expected.
	return max(gapOfLead(max(lead, byScore), total), min(expected+winGap, maxGap))
}

func gapOfLead(lead, total float64) float64 {
	if total > fullScore {
		lead, total = lead*fullScore/total, fullScore
	}
	return winGap + leadCap*math.Tanh(leadSlope*max(lead, 0)/math.Sqrt(total+quietScore)/leadCap)
}
