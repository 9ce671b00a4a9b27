package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// decideDuel gives two contenders their results, and reports whether the evidence settles them.
// It gives none if it does not.
func (sm *statsMatch) decideDuel() bool {
	a, b := sm.contenders[0], sm.contenders[1]
	if !sm.stayed(a) {
		a, b = b, a
	}
	result := byLead(sm.Players[a].Frags - sm.Players[b].Frags)
	switch {
	case !sm.stayed(a), !sm.stayed(b) && !sm.leftBehind(b, a):
		return false
	case sm.wronged(a, b, result), sm.wronged(b, a, result.Opposite()):
		return false
	}
	sm.v.Players[a].Result, sm.v.Players[b].Result = result, result.Opposite()
	sm.v.Players[b].Forfeit = !sm.stayed(b)
	return true
}

// leftBehind reports whether a leaver was behind when they went. One who was not may have been kicked.
func (sm *statsMatch) leftBehind(leaver, stayer int) bool {
	l := sm.Players[leaver].Score
	if sm.Players[leaver].Presence == model.Spectating {
		l.Frags, l.Deaths = l.Frags+1, l.Deaths-1 // what the game charges for it
	}
	// Frags beyond the leaver's deaths came from somebody else, such as a bot that is gone again.
	return l.Frags < min(sm.Players[stayer].Frags, l.Deaths)
}

// wronged reports whether a duellist may owe a result to something that the opponent did to them.
func (sm *statsMatch) wronged(player, opponent int, result model.Result) bool {
	lead := func(at int) int { return sm.polls[at].Players[player].Frags - sm.polls[at].Players[opponent].Frags }
	absent := func(at int) bool {
		return !sm.polls[at].Players[player].Playing && (at < len(sm.polls)-1 || !sm.stayed(player))
	}
	if sm.doubtful(result, lead, absent) {
		return true
	}
	// A master can bench and release someone between two polls, which costs them a frag each time.
	p, o := &sm.Players[player], &sm.Players[opponent]
	suicides := min(p.Deaths-o.Frags, o.Deaths-p.Frags)
	return result != model.Win && suicides > o.Frags-p.Frags &&
		slices.ContainsFunc(sm.polls, func(poll model.Poll) bool { return poll.Players[opponent].Master })
}
