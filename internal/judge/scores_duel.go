package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// decideDuel gives two contenders their results, and reports whether the evidence settles them.
// It gives none if it does not.
func (h *hearing) decideDuel() bool {
	a, b := h.contenders[0], h.contenders[1]
	if !h.stayed(a) {
		a, b = b, a
	}
	result := byLead(h.Players[a].Frags - h.Players[b].Frags)
	switch {
	case !h.stayed(a), !h.stayed(b) && !h.leftBehind(b, a):
		return false
	case h.wronged(a, b, result), h.wronged(b, a, opposite(result)):
		return false
	}
	h.v.Players[a].Result, h.v.Players[b].Result = result, opposite(result)
	h.v.Players[b].Forfeit = !h.stayed(b)
	return true
}

// leftBehind reports whether a leaver was behind when they went. One who was not may have been kicked.
func (h *hearing) leftBehind(leaver, stayer int) bool {
	l := h.Players[leaver].Score
	if h.Players[leaver].Presence == model.Spectating {
		l.Frags, l.Deaths = l.Frags+1, l.Deaths-1 // what the game charges for it
	}
	// Frags beyond the leaver's deaths came from somebody else, such as a bot that is gone again.
	return l.Frags < min(h.Players[stayer].Frags, l.Deaths)
}

// wronged reports whether a duellist may owe a result to something that the opponent did to them.
func (h *hearing) wronged(player, opponent int, result model.Result) bool {
	lead := func(at int) int { return h.polls[at].Players[player].Frags - h.polls[at].Players[opponent].Frags }
	absent := func(at int) bool {
		return !h.polls[at].Players[player].Playing && (at < len(h.polls)-1 || !h.stayed(player))
	}
	if h.doubtful(result, lead, absent) {
		return true
	}
	// A master can bench and release someone between two polls, which costs them a frag each time.
	p, o := &h.Players[player], &h.Players[opponent]
	suicides := min(p.Deaths-o.Frags, o.Deaths-p.Frags)
	return result != model.Win && suicides > o.Frags-p.Frags &&
		slices.ContainsFunc(h.polls, func(poll model.Poll) bool { return poll.Players[opponent].Master })
}
