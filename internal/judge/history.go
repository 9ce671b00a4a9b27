package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// FromHistory makes an imported match of the players and teams in m, and puts them best first.
func FromHistory(m *model.Match) {
	m.Evidence, m.Vouched = model.Imported, true
	putInOrder(m)
}

// fromHistory judges an imported match. The host vouches that it was fair, so only its mode, its
// sides and their scores matter. A side of which nobody stayed loses to one that did.
func fromHistory(m *model.Match) model.Verdict {
	v := model.Verdict{Players: make([]model.PlayerVerdict, len(m.Players))}
	stayed := func(i int) bool { return m.Players[i].Presence == model.Playing }
	switch {
	case m.Mode.Teams():
		decideImportedTeams(m, &v)
	case len(m.Players) == 2 && stayed(0) == stayed(1):
		decideFrags(m, &v, func(int) bool { return true })
	default:
		decideFrags(m, &v, stayed)
		for i := range v.Players {
			v.Players[i].Forfeit = len(m.Players) == 2 && !stayed(i)
		}
	}
	for i := range v.Players {
		v.Players[i].Guest = m.Players[i].AccountID == 0 && !m.Players[i].Bot
	}
	if v.Unrated = whyHistoryUnrated(m, &v); v.Unrated != model.Rated {
		return v
	}
	v.Ladder = LadderOf(m.Mode)
	for i := range v.Players {
		v.Players[i].Rated = true
	}
	v.Margin = finalMargin(m, &v)
	if v.Ladder == model.TeamLadder {
		findClans(m, &v, func(int) bool { return true })
	}
	return v
}

func decideImportedTeams(m *model.Match, v *model.Verdict) {
	stayed := make([]bool, 1+len(m.Teams)) // by place
	for i := range m.Players {
		v.Players[i].Team = teamPlace(m.Teams, m.Players[i].Team)
		if m.Players[i].Presence == model.Playing {
			stayed[v.Players[i].Team] = true
		}
	}
	v.Teams = teamsByScore(m.Teams)
	forfeit := len(m.Teams) == 2 && stayed[1] != stayed[2]
	if forfeit {
		v.Teams[0], v.Teams[1] = outcome(stayed[1], false), outcome(stayed[2], false)
	}
	for i := range v.Players {
		if p := &v.Players[i]; p.Team != 0 {
			p.Result = v.Teams[p.Team-1]
			p.Forfeit = forfeit && p.Result == model.Loss
		}
	}
}

func whyHistoryUnrated(m *model.Match, v *model.Verdict) model.Unrated {
	someone := func(is func(model.Participant) bool) bool { return slices.ContainsFunc(m.Players, is) }
	switch ladder := LadderOf(m.Mode); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case someone(func(p model.Participant) bool { return p.Bot }):
		return model.UnratedBots
	case ladder.Duel() && len(m.Players) != 2:
		return model.UnratedNotDuel
	case someone(func(p model.Participant) bool { return p.AccountID == 0 }):
		return model.UnratedGuests
	case ladder == model.TeamLadder && !twoEvenTeams(v):
		return model.UnratedSides
	case m.Friendly:
		return model.UnratedFriendly
	case !someone(func(p model.Participant) bool { return p.Frags > 0 }) && (len(m.Teams) == 0 || m.Teams[0].Score <= 0):
		return model.UnratedNoFrags
	}
	return model.Rated
}

// twoEvenTeams reports whether everyone is on one of two teams, of sizes that make a rated game.
func twoEvenTeams(v *model.Verdict) bool {
	if len(v.Teams) != 2 {
		return false
	}
	var sizes [3]int // by place
	for _, p := range v.Players {
		sizes[p.Team]++
	}
	return sizes[0] == 0 && evenTeams(sizes[1], sizes[2])
}
