// Package judge holds the rules that say who won a match and whether it is rated, as pure
// functions. docs/ratings.md states them for players.
//
// [FromRecord], [FromReport], [FromBoard] and [FromHistory] make the facts that are stored, and [Match]
// makes a verdict of those. A record is judged event by event, in a replay. A stats line has only final
// scores and a few polls, and is left unrated where those cannot settle it.
package judge

import (
	"cmp"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Version numbers the rules. Raising it has every stored match judged again.
const Version = 3

// Match returns the verdict on a match. It does not change m.
//
// For a record so far, the verdict is what was settled at the start, and has no results.
func Match(m *model.Match) model.Verdict {
	switch {
	case m.Record != nil:
		return fromRecord(m)
	case m.Imported():
		return fromHistory(m)
	}
	return fromScores(m)
}

// LadderOf returns the ladder on which games of a mode can be rated, or NoLadder.
func LadderOf(mode model.Mode) model.Ladder {
	switch {
	case mode == model.ModeInsta:
		return model.InstaDuel
	case mode == model.ModeEffic:
		return model.EfficDuel
	case mode == model.ModeFFA:
		return model.FFADuel
	case mode.Teams():
		return model.TeamLadder
	}
	return model.NoLadder
}

// evenTeams reports whether teams of these sizes make a rated game.
func evenTeams(a, b int) bool { return min(a, b) >= 2 && max(a, b)-min(a, b) <= 1 }

// byLead returns the result of a side that ends so far ahead.
func byLead(lead int) model.Result {
	return [...]model.Result{model.Loss, model.Draw, model.Win}[1+cmp.Compare(lead, 0)]
}

func outcome(top, shared bool) model.Result {
	switch {
	case !top:
		return model.Loss
	case shared:
		return model.Draw
	default:
		return model.Win
	}
}

// teamsByScore returns the results of teams that are best first. The game never names a winner:
// the highest score wins, and a tie stands.
func teamsByScore(teams []model.Team) []model.Result {
	results := make([]model.Result, len(teams))
	if len(teams) >= 2 {
		for i, team := range teams {
			results[i] = outcome(team.Score == teams[0].Score, teams[0].Score == teams[1].Score)
		}
	}
	return results
}

// decideFrags gives results to all but watchers, and lets only those who stayed win.
func decideFrags(m *model.Match, v *model.Verdict, stayed func(player int) bool) {
	players, best, holders := 0, 0, 0
	for i := range m.Players {
		if v.Players[i].Watcher {
			continue
		}
		players++
		switch p := &m.Players[i]; {
		case !stayed(i):
		case holders == 0 || p.Frags > best:
			best, holders = p.Frags, 1
		case p.Frags == best:
			holders++
		}
	}
	if players < 2 || holders == 0 {
		return
	}
	for i := range m.Players {
		if !v.Players[i].Watcher {
			v.Players[i].Result = outcome(stayed(i) && m.Players[i].Frags == best, holders > 1)
		}
	}
}

// findClans makes a clan match of a rated team game in which those who stand for each team are of
// one clan, and the clans differ.
func findClans(m *model.Match, v *model.Verdict, standsFor func(player int) bool) {
	var clans [2]int64
	var teams [2]int
	for i, p := range v.Players {
		if !standsFor(i) {
			continue
		}
		side := 0
		if teams[0] != 0 && teams[0] != p.Team {
			side = 1
		}
		clan := m.Players[i].ClanID
		if clan == 0 || clans[side] != 0 && clans[side] != clan {
			return
		}
		clans[side], teams[side] = clan, p.Team
	}
	if clans[1] != 0 && clans[0] != clans[1] {
		v.ClanMatch, v.Clans = true, make([]int64, len(m.Teams))
		v.Clans[teams[0]-1], v.Clans[teams[1]-1] = clans[0], clans[1]
	}
}

// teamPlace returns the place of a team in a match's Teams, from 1, or 0 if it is not there.
func teamPlace(teams []model.Team, name string) int {
	for i := range teams {
		if teams[i].Name == name {
			return i + 1
		}
	}
	return 0
}

func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
