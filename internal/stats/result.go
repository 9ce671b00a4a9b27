package stats

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// decide gives each participant a result, and puts teams and players in order. The game never
// names a winner: the highest score wins, and a tie stands.
func decide(m *model.Match) {
	slices.SortStableFunc(m.Teams, func(a, b model.Team) int { return cmp.Compare(b.Score, a.Score) })
	slices.SortStableFunc(m.Players, func(a, b model.Participant) int {
		if m.Mode.FlagName() == "" {
			a.Flags, b.Flags = 0, 0 // whatever a mod counts there, it wins nothing
		}
		return cmp.Or(
			cmp.Compare(min(a.Presence, model.Left), min(b.Presence, model.Left)),
			cmp.Compare(b.Flags, a.Flags), cmp.Compare(b.Frags, a.Frags), cmp.Compare(a.Deaths, b.Deaths),
			cmp.Compare(a.AccountID, b.AccountID))
	})
	if m.Mode.Teams() {
		decideTeams(m)
	} else {
		decideFrags(m)
	}
}

// decideTeams leaves without a result those whose team is unknown, as a leaver's is.
func decideTeams(m *model.Match) {
	for i := range m.Players {
		p := &m.Players[i]
		if at := teamOf(m, p); at >= 0 {
			p.Result = TeamResult(m, m.Teams[at])
		}
	}
}

// teamOf returns the index of the team on which someone finished, or -1.
func teamOf(m *model.Match, p *model.Participant) int {
	return slices.IndexFunc(m.Teams, func(t model.Team) bool { return t.Name == p.Team && p.Presence == model.Playing })
}

// TeamResult returns how a match ended for one of its teams.
func TeamResult(m *model.Match, team model.Team) model.Result {
	if len(m.Teams) < 2 {
		return model.NoResult
	}
	return outcome(team.Score == m.Teams[0].Score, m.Teams[0].Score == m.Teams[1].Score)
}

// decideFrags lets only those who stayed win.
func decideFrags(m *model.Match) {
	players := contenders(m)
	if len(players) < 2 {
		return
	}
	best, holders := 0, 0
	for _, p := range players {
		switch {
		case p.Presence != model.Playing:
		case holders == 0 || p.Frags > best:
			best, holders = p.Frags, 1
		case p.Frags == best:
			holders++
		}
	}
	if holders == 0 {
		return
	}
	for _, p := range players {
		p.Result = outcome(p.Presence == model.Playing && p.Frags == best, holders > 1)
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

// contenders returns those who played or left. Spectators are not among them, unless that would
// leave someone without an opponent: to fight a duel and sit out its end is to leave it.
func contenders(m *model.Match) []*model.Participant {
	var players, spectators []*model.Participant
	for i := range m.Players {
		switch p := &m.Players[i]; {
		case p.Presence != model.Spectating:
			players = append(players, p)
		case fought(p.Score):
			spectators = append(spectators, p)
		}
	}
	if len(players) < 2 {
		return append(players, spectators...)
	}
	return players
}

// fought reports whether a score holds more than suicides, which is how the game makes a spectator.
func fought(s model.Score) bool { return s != model.Score{Frags: -s.Deaths, Deaths: s.Deaths} }
