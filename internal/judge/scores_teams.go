package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// startTeam returns the place of a contender's team, or 0. Without polls a leaver's is unknown.
func (sm *statsMatch) startTeam(player int) int {
	switch p := &sm.Players[player]; {
	case sm.polls != nil:
		return sm.polls[0].Players[player].Team
	case p.Presence == model.Playing:
		return teamPlace(sm.Teams, p.Team)
	}
	return 0
}

// sides returns the places and sizes of the contenders' two teams. ok is false if there are not two.
func (sm *statsMatch) sides() (teams, sizes [2]int, ok bool) {
	for _, i := range sm.contenders {
		team := sm.startTeam(i)
		if team == 0 && sm.polls == nil && sm.Players[i].Presence != model.Playing {
			continue
		}
		s := slices.IndexFunc(teams[:], func(t int) bool { return t == team || t == 0 })
		if team == 0 || s == none {
			return teams, sizes, false
		}
		teams[s] = team
		sizes[s]++
	}
	return teams, sizes, teams[1] != 0 && (sm.polls != nil || len(sm.Teams) == 2)
}

func (sm *statsMatch) evenSides() bool {
	_, sizes, ok := sm.sides()
	return ok && evenTeams(sizes[0], sizes[1])
}

// decideTeams gives teams and players their results, and reports whether the evidence settles them.
func (sm *statsMatch) decideTeams() bool {
	sm.v.Teams = teamsByScore(sm.Teams)
	if sm.polls == nil {
		for i := range sm.Players {
			if team := sm.startTeam(i); team != 0 {
				sm.v.Players[i].Team, sm.v.Players[i].Result = team, sm.v.Teams[team-1]
			}
		}
		return !sm.leaverMayBeWronged()
	}
	teams, sizes, _ := sm.sides()
	if sm.v.Unrated == model.Rated {
		clear(sm.v.Teams)
		result := byLead(sm.Teams[teams[0]-1].Score - sm.Teams[teams[1]-1].Score)
		sm.v.Teams[teams[0]-1], sm.v.Teams[teams[1]-1] = result, result.Opposite()
	}
	for i := range sm.Players {
		if !sm.v.Players[i].Watcher {
			sm.shareOut(i)
		}
	}
	return sm.v.Unrated != model.Rated || sm.settleTeam(teams[0], teams[1], sizes[0], sizes[1]) && sm.settleTeam(teams[1], teams[0], sizes[1], sizes[0])
}

// leaverMayBeWronged reports whether someone whose team is unknown has left, and the losers ended a player short.
func (sm *statsMatch) leaverMayBeWronged() bool {
	teams, sizes, ok := sm.sides()
	if !ok || sizes[0] == sizes[1] {
		return false
	}
	smaller := teams[oneIf(sizes[1] < sizes[0])]
	return sm.v.Teams[smaller-1] != model.Win && slices.ContainsFunc(sm.contenders, func(i int) bool { return sm.startTeam(i) == 0 })
}

// shareOut gives a player their team, and their part in its result.
func (sm *statsMatch) shareOut(player int) {
	onTeam, length, entered := make([]int64, len(sm.Teams)+1), int64(0), int64(0)
	for at, p := range sm.polls[:len(sm.polls)-1] {
		seconds := int64(max(1, p.SecondsLeft-sm.polls[at+1].SecondsLeft)) // overtime sets the clock back
		if at == 0 {
			seconds = max(seconds, int64(sm.Polls[0].SecondsLeft-sm.polls[1].SecondsLeft))
		}
		onTeam[p.Players[player].Team] += seconds
		if length += seconds; onTeam[0] == length {
			entered = length
		}
	}
	onTeam[0] = 0
	team := sm.startTeam(player)
	contender := team != 0
	if !contender {
		team = slices.Index(onTeam, slices.Max(onTeam))
	}
	if pv := &sm.v.Players[player]; team != 0 {
		pv.Team, pv.Result = team, shareOf(sm.v.Teams[team-1], contender, onTeam[team], length)
		pv.Missed = missed(pv.Result, entered, onTeam[team], length)
	} else {
		pv.Team = teamPlace(sm.Teams, sm.Players[player].Team)
	}
}

// settleTeam reports whether a team's result is beyond doubt. If a guest helped it, it cannot gain.
func (sm *statsMatch) settleTeam(team, other, size, otherSize int) bool {
	count := func(at, team int) (n int) {
		if at == len(sm.polls)-1 && sm.closing() != nil {
			at-- // what happens in intermission does not count
		}
		for _, s := range sm.polls[at].Players {
			n += oneIf(s.Team == team)
		}
		return n
	}
	lead := func(at int) int { return sm.polls[at].Teams[team-1] - sm.polls[at].Teams[other-1] }
	outnumbered := func(at int) bool { return count(at, other)-count(at, team) > max(0, otherSize-size) }
	result := sm.v.Teams[team-1]
	if sm.doubtful(result, lead, outnumbered) || result != model.Loss && count(len(sm.polls)-1, team) == 0 {
		return false
	}
	var rated, helped bool
	for i, pv := range sm.v.Players {
		if guest := sm.Players[i].AccountID == 0; pv.Team == team {
			rated, helped = rated || !guest && pv.Result != model.NoResult, helped || guest && fought(sm.Players[i].Score)
		}
	}
	for i := range sm.v.Players {
		if pv := &sm.v.Players[i]; pv.Team == team && pv.Result != model.NoResult && sm.Players[i].AccountID != 0 {
			pv.NoGain = helped
		}
	}
	return rated
}
