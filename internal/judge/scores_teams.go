package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// startTeam returns the place of a contender's team, or 0. Without polls a leaver's is unknown.
func (h *hearing) startTeam(player int) int {
	switch p := &h.Players[player]; {
	case h.polls != nil:
		return h.polls[0].Players[player].Team
	case p.Presence == model.Playing:
		return teamPlace(h.Teams, p.Team)
	}
	return 0
}

// sides returns the places and sizes of the contenders' two teams. ok is false if there are not two.
func (h *hearing) sides() (teams, sizes [2]int, ok bool) {
	for _, i := range h.contenders {
		team := h.startTeam(i)
		if team == 0 && h.polls == nil && h.Players[i].Presence != model.Playing {
			continue
		}
		s := slices.IndexFunc(teams[:], func(t int) bool { return t == team || t == 0 })
		if team == 0 || s == none {
			return teams, sizes, false
		}
		teams[s] = team
		sizes[s]++
	}
	return teams, sizes, teams[1] != 0 && (h.polls != nil || len(h.Teams) == 2)
}

func (h *hearing) evenSides() bool {
	_, sizes, ok := h.sides()
	return ok && evenTeams(sizes[0], sizes[1])
}

// decideTeams gives teams and players their results, and reports whether the evidence settles them.
func (h *hearing) decideTeams() bool {
	h.v.Teams = teamsByScore(h.Teams)
	if h.polls == nil {
		for i := range h.Players {
			if team := h.startTeam(i); team != 0 {
				h.v.Players[i].Team, h.v.Players[i].Result = team, h.v.Teams[team-1]
			}
		}
		return !h.leaverMayBeWronged()
	}
	teams, sizes, _ := h.sides()
	if h.v.Unrated == model.Rated {
		clear(h.v.Teams)
		result := byLead(h.Teams[teams[0]-1].Score - h.Teams[teams[1]-1].Score)
		h.v.Teams[teams[0]-1], h.v.Teams[teams[1]-1] = result, opposite(result)
	}
	for i := range h.Players {
		if !h.v.Players[i].Watcher {
			h.shareOut(i)
		}
	}
	return h.v.Unrated != model.Rated || h.settleTeam(teams[0], teams[1], sizes[0], sizes[1]) && h.settleTeam(teams[1], teams[0], sizes[1], sizes[0])
}

// leaverMayBeWronged reports whether someone whose team is unknown has left, and the losers ended a player short.
func (h *hearing) leaverMayBeWronged() bool {
	teams, sizes, ok := h.sides()
	if !ok || sizes[0] == sizes[1] {
		return false
	}
	smaller := teams[oneIf(sizes[1] < sizes[0])]
	return h.v.Teams[smaller-1] != model.Win && slices.ContainsFunc(h.contenders, func(i int) bool { return h.startTeam(i) == 0 })
}

// shareOut gives a player their team, and their part in its result.
func (h *hearing) shareOut(player int) {
	onTeam, length := make([]int64, len(h.Teams)+1), int64(0)
	for at, p := range h.polls[:len(h.polls)-1] {
		seconds := int64(max(1, p.SecondsLeft-h.polls[at+1].SecondsLeft)) // overtime sets the clock back
		if at == 0 {
			seconds = max(seconds, int64(h.Polls[0].SecondsLeft-h.polls[1].SecondsLeft))
		}
		onTeam[p.Players[player].Team] += seconds
		length += seconds
	}
	onTeam[0] = 0
	team := h.startTeam(player)
	contender := team != 0
	if !contender {
		team = slices.Index(onTeam, slices.Max(onTeam))
	}
	if pv := &h.v.Players[player]; team != 0 {
		pv.Team, pv.Result = team, shareOf(h.v.Teams[team-1], contender, onTeam[team], length)
	} else {
		pv.Team = teamPlace(h.Teams, h.Players[player].Team)
	}
}

// settleTeam reports whether a team's result is beyond doubt. If a guest helped it, it cannot gain.
func (h *hearing) settleTeam(team, other, size, otherSize int) bool {
	count := func(at, team int) (n int) {
		if at == len(h.polls)-1 && h.closing() != nil {
			at-- // what happens in intermission does not count
		}
		for _, s := range h.polls[at].Players {
			n += oneIf(s.Team == team)
		}
		return n
	}
	lead := func(at int) int { return h.polls[at].Teams[team-1] - h.polls[at].Teams[other-1] }
	outnumbered := func(at int) bool { return count(at, other)-count(at, team) > max(0, otherSize-size) }
	result := h.v.Teams[team-1]
	if h.doubtful(result, lead, outnumbered) || result != model.Loss && count(len(h.polls)-1, team) == 0 {
		return false
	}
	var rated, helped bool
	for i, pv := range h.v.Players {
		if guest := h.Players[i].AccountID == 0; pv.Team == team {
			rated, helped = rated || !guest && pv.Result != model.NoResult, helped || guest && fought(h.Players[i].Score)
		}
	}
	for i := range h.v.Players {
		if pv := &h.v.Players[i]; pv.Team == team && pv.Result != model.NoResult && h.Players[i].AccountID != 0 {
			pv.NoGain = helped
		}
	}
	return rated
}
