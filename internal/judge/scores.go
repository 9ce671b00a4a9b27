package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// fromScores judges a match of which only the final scores are known. The game never names a
// winner: the highest score wins, and a tie stands.
func fromScores(m *model.Match) model.Verdict {
	v := model.Verdict{Players: make([]model.PlayerVerdict, len(m.Players))}
	players := contenders(m)
	if m.Mode.Teams() {
		decideTeams(m, &v)
	} else {
		decideFrags(m, &v, players)
	}
	if v.Unrated = whyUnrated(m, &v, players); v.Unrated != model.Rated {
		return v
	}
	v.Ladder = ladderOf(m.Mode)
	for _, i := range players {
		v.Players[i].Rated = v.Players[i].Result != model.NoResult
	}
	if v.Ladder == model.TeamLadder {
		a, b := soleClan(m, &v, 1), soleClan(m, &v, 2)
		v.ClanMatch = a != 0 && b != 0 && a != b
	}
	return v
}

// decideTeams leaves without a result those whose team is unknown, as a leaver's is.
func decideTeams(m *model.Match, v *model.Verdict) {
	v.Teams = make([]model.Result, len(m.Teams))
	if len(m.Teams) >= 2 {
		for i, team := range m.Teams {
			v.Teams[i] = outcome(team.Score == m.Teams[0].Score, m.Teams[0].Score == m.Teams[1].Score)
		}
	}
	for i := range m.Players {
		p := &m.Players[i]
		if at := slices.IndexFunc(m.Teams, func(t model.Team) bool { return t.Name == p.Team }); at >= 0 && p.Presence == model.Playing {
			v.Players[i].Team, v.Players[i].Result = at+1, v.Teams[at]
		}
	}
}

// decideFrags lets only those who stayed win.
func decideFrags(m *model.Match, v *model.Verdict, players []int) {
	best, holders := 0, 0
	for _, i := range players {
		switch p := &m.Players[i]; {
		case p.Presence != model.Playing:
		case holders == 0 || p.Frags > best:
			best, holders = p.Frags, 1
		case p.Frags == best:
			holders++
		}
	}
	if len(players) < 2 || holders == 0 {
		return
	}
	for _, i := range players {
		v.Players[i].Result = outcome(m.Players[i].Presence == model.Playing && m.Players[i].Frags == best, holders > 1)
	}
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

// contenders returns the indexes of those who played or left. Spectators are not among them, unless
// that would leave someone without an opponent: to fight a duel and sit out its end is to leave it.
func contenders(m *model.Match) []int {
	var players, spectators []int
	for i := range m.Players {
		switch p := &m.Players[i]; {
		case p.Presence != model.Spectating:
			players = append(players, i)
		case fought(p.Score):
			spectators = append(spectators, i)
		}
	}
	if len(players) < 2 {
		return append(players, spectators...)
	}
	return players
}

// fought reports whether a score holds more than suicides, which is how the game makes a spectator.
func fought(s model.Score) bool { return s != model.Score{Frags: -s.Deaths, Deaths: s.Deaths} }

func whyUnrated(m *model.Match, v *model.Verdict, players []int) model.Unrated {
	switch ladder := ladderOf(m.Mode); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case m.Evidence != model.BoardAgrees:
		return [...]model.Unrated{
			model.BoardSilent: model.UnratedSilent, model.BoardDisagrees: model.UnratedDisagrees,
			model.BoardAmbiguous: model.UnratedAmbiguous, model.BoardOnly: model.UnratedUnverified,
		}[m.Evidence]
	case slices.ContainsFunc(players, func(i int) bool { return m.Players[i].Bot }):
		return model.UnratedBots
	case ladder.Duel() && (len(players) != 2 || v.Players[players[0]].Result == model.NoResult):
		return model.UnratedNotDuel
	case slices.ContainsFunc(players, func(i int) bool { return m.Players[i].AccountID == 0 }):
		return model.UnratedGuests
	case ladder.Duel() && !m.MasterMode.Closed():
		return model.UnratedOpen
	case ladder == model.TeamLadder && !evenTeams(m, v):
		return model.UnratedSides
	}
	return model.Rated
}

func ladderOf(mode model.Mode) model.Ladder {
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

func evenTeams(m *model.Match, v *model.Verdict) bool {
	if len(m.Teams) != 2 {
		return false
	}
	var size [3]int // by team, where 0 is none
	for i := range m.Players {
		if m.Players[i].Presence == model.Playing {
			size[v.Players[i].Team]++
		}
	}
	return size[0] == 0 && min(size[1], size[2]) >= 2 && max(size[1], size[2])-min(size[1], size[2]) <= 1
}

// soleClan returns the clan that all rated players of a team are in, or 0.
func soleClan(m *model.Match, v *model.Verdict, team int) (clanID int64) {
	for i, p := range v.Players {
		if !p.Rated || p.Team != team {
			continue
		}
		if own := m.Players[i].ClanID; own == 0 || clanID != 0 && own != clanID {
			return 0
		}
		clanID = m.Players[i].ClanID
	}
	return clanID
}
