package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// Side is a duellist or a team as the start of a match made it. It is known even if the match ends unrated.
type Side struct {
	// Contenders played for it at the start, and Substitutes took a leaver's place. Both are indexes in the Players of [FromRecord].
	Contenders, Substitutes []int
	// Team is its name, or empty in a duel.
	Team string
	// Spoiled is set if it left the match unrated, by interfering while it was ahead.
	Spoiled bool
}

// Sides returns the two sides of a record, final or so far. It reports false unless the match was rated at its start.
func Sides(r *record.Record) (sides [2]Side, rated bool) {
	rp := replayRecord(r)
	if rp.sides == nil || rp.unrated != model.Rated {
		return sides, false
	}
	people, _ := rp.rows()
	for row, who := range people {
		switch p := &rp.parts[who]; {
		case p.startSide != none:
			sides[p.startSide].Contenders = append(sides[p.startSide].Contenders, row)
		case p.side != none:
			sides[p.side].Substitutes = append(sides[p.side].Substitutes, row)
		}
	}
	byAnAct := slices.ContainsFunc(rp.incidents, func(i model.Incident) bool { return i.Decisive })
	for s := range sides {
		if rp.teamMode {
			sides[s].Team = rp.Teams[rp.sides[s].team]
		}
		sides[s].Spoiled = byAnAct && rp.decision.unrated == model.UnratedInterference && rp.leadOf(s) > 0
	}
	return sides, true
}
