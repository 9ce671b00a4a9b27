package referee

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// side is a duellist or a team in a match. Its players are indexes in the match's Players.
type side struct {
	// starters played at the start. substitutes took a leaver's place for long enough to share the result.
	starters, substitutes []int
	score                 int
	result                model.Result
}

// sidesOf returns the sides of a match that was rated at its start.
//
// A side that interferes while it is ahead leaves a match unrated, which in an event would earn it a replay.
// Here it loses, as it would have if it had been behind.
func sidesOf(m *model.JudgedMatch) (sides [2]side, rated bool) {
	if m.Record == nil {
		if m.Verdict.Unrated != model.Rated {
			return sides, false
		}
		for i, rows := range m.Sides() {
			sides[i] = sideOf(m, rows, teamOf(m, rows))
		}
		return sides, true
	}
	started, rated := judge.Sides(m.Record)
	if !rated {
		return sides, false
	}
	for i, s := range started {
		sides[i] = sideOf(m, s.Contenders, 1+slices.IndexFunc(m.Teams, func(t model.Team) bool { return t.Name == s.Team }))
		sides[i].substitutes = slices.DeleteFunc(s.Substitutes, func(row int) bool { return m.Verdict.Players[row].Result == model.NoResult })
	}
	for i, s := range started {
		if s.Spoiled && m.Verdict.Unrated == model.UnratedInterference {
			sides[i].result, sides[1-i].result = model.Loss, model.Win
		}
	}
	return sides, true
}

// sideOf makes a side of a duellist, or of players and their team's place in the match's Teams, from 1.
func sideOf(m *model.JudgedMatch, rows []int, team int) side {
	if team == 0 {
		return side{starters: rows, score: m.Players[rows[0]].Frags, result: m.Verdict.Players[rows[0]].Result}
	}
	return side{starters: rows, score: m.Teams[team-1].Score, result: m.Verdict.Teams[team-1]}
}

// teamOf returns the place of the team that most of some players are on, or 0.
func teamOf(m *model.JudgedMatch, rows []int) int {
	return commonest(rows, func(row int) int { return m.Verdict.Players[row].Team })
}

// commonest returns the value, other than zero, that the most rows have.
func commonest[T comparable](rows []int, value func(row int) T) (best T) {
	var zero T
	counts := map[T]int{}
	for _, row := range rows {
		if v := value(row); v != zero {
			if counts[v]++; counts[v] > counts[best] {
				best = v
			}
		}
	}
	return best
}

// gameOf goes by the sides' results, or by their scores if neither has won.
func gameOf(m *model.JudgedMatch, meeting bracket.Meeting, sides [2]side) bracket.Game {
	g := bracket.Game{Meeting: meeting, MatchID: m.ID, Map: m.Map, Score: [2]int{sides[0].score, sides[1].score}}
	lead := cmp.Compare(g.Score[0], g.Score[1])
	switch {
	case sides[0].result == model.Win:
		lead = 1
	case sides[1].result == model.Win:
		lead = -1
	case sides[0].result == model.Draw && sides[1].result == model.Draw:
		lead = 0
	}
	g.Winner = [...]bracket.ID{meeting.Sides[1], 0, meeting.Sides[0]}[1+lead]
	return g
}

// GameOf returns a match as the game that an organiser attaches to a pairing. Any match will do in which its two
// entrants played against each other, whatever its server, mode, map and time. Otherwise the error is Invalid.
func GameOf(m *model.JudgedMatch, t *tournament.Tournament, meeting bracket.Meeting) (bracket.Game, error) {
	e := newEvent(t)
	var sides [2]side
	var teams [2]int
	for i, entrant := range meeting.Sides {
		var rows []int
		for row := range m.Players {
			if entrant != 0 && e.entrantOf[m.Players[row].AccountID] == entrant && !m.Verdict.Players[row].Watcher {
				rows = append(rows, row)
			}
		}
		if len(rows) == 0 {
			return bracket.Game{}, model.Errorf(model.Invalid, "%s did not play in match %d, or was not logged in: correct the result instead", t.NameOf(entrant), m.ID)
		}
		teams[i] = teamOf(m, rows)
		sides[i] = sideOf(m, rows, teams[i])
	}
	if teams[0] != 0 && teams[0] == teams[1] {
		return bracket.Game{}, model.Errorf(model.Invalid, "%s and %s were on one team in match %d", t.NameOf(meeting.Sides[0]), t.NameOf(meeting.Sides[1]), m.ID)
	}
	return gameOf(m, meeting, sides), nil
}
