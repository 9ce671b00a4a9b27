package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// tie is the rows and the scoreboard's lines, by index, that look the same.
type tie struct {
	rows, lines []int
}

// join finds each reported player on the scoreboard, which has no account names, by their scores,
// and adds the guests. It returns each player's line, which is empty for one who has left.
func join(m *model.Match, board *model.Scoreboard) ([]model.BoardPlayer, model.Evidence) {
	lines := asAtTheEnd(m.Players, board)
	claimed, own := make([]bool, len(lines)), make([]model.BoardPlayer, len(m.Players))
	for _, t := range ties(m.Players, lines) {
		if len(t.lines) > 0 && m.Players[t.rows[0]].Score == (model.Score{}) && !t.allPlay(lines) {
			t.lines = nil // a row of zeros is a watcher's unless it must be a player's
		}
		if !t.harmless(m, lines) {
			return nil, model.BoardAmbiguous
		}
		for i, row := range t.rows {
			if i >= len(t.lines) {
				if len(t.lines) == 0 || lines[t.lines[0]].Spectator {
					m.Players[row].Presence = model.Left
				}
				continue
			}
			own[row], claimed[t.lines[i]] = lines[t.lines[i]], true
			takeLine(m, &m.Players[row], own[row])
			if len(t.rows) > 1 || len(t.lines) > 1 {
				m.Players[row].Nick = "" // it may be the other one's
			}
		}
	}
	var rest []model.BoardPlayer
	for i, line := range lines {
		if !claimed[i] {
			rest = append(rest, line)
		}
	}
	return slices.Concat(own, addGuests(m, rest)), model.BoardAgrees
}

// asAtTheEnd returns a scoreboard's lines without second connections, which get a copy of the
// score, and without what players did between the report and our look.
func asAtTheEnd(rows []model.Participant, board *model.Scoreboard) []model.BoardPlayer {
	all := board.Players[:min(len(board.Players), maxBoardPlayers)]
	lines := slices.DeleteFunc(slices.Clone(all), func(line model.BoardPlayer) bool {
		return line.Spectator && slices.ContainsFunc(all, func(l model.BoardPlayer) bool {
			return !l.Spectator && l.Nick == line.Nick && drift(l, line) == 0
		})
	})
	for _, row := range rows {
		find := func(frags, deaths int) int {
			return slices.IndexFunc(lines, func(l model.BoardPlayer) bool {
				return l.Frags == frags && l.Deaths == deaths && l.Flags == row.Flags && !l.Bot
			})
		}
		if !fought(row.Score) || find(row.Frags, row.Deaths) >= 0 {
			continue
		}
		// The game charges a suicide for spectating or changing team, even in intermission.
		at := find(row.Frags-1, row.Deaths+1)
		if at < 0 || lines[at].Accuracy != row.Accuracy || slices.ContainsFunc(rows, func(r model.Participant) bool {
			return r.Frags == lines[at].Frags && r.Deaths == lines[at].Deaths
		}) {
			continue
		}
		if line := &lines[at]; !line.Spectator {
			line.Team = otherTeam(board.Teams, line.Team)
		}
		lines[at].Frags, lines[at].Deaths, lines[at].Spectator = row.Frags, row.Deaths, false
	}
	return lines
}

// otherTeam returns the name of the other of two teams, or "" if there are not two.
func otherTeam(teams []model.Team, name string) string {
	if place := teamPlace(teams, name); len(teams) == 2 && place != 0 {
		return teams[2-place].Name
	}
	return ""
}

// idle reports whether a line is that of a spectator who has never played. The game kills whoever turns spectator.
func idle(line model.BoardPlayer) bool { return line.Spectator && line.Frags == 0 && line.Deaths == 0 }

// allPlay reports whether a tie's rows of zeros can only be those of players: no idle spectator is there to own one.
func (t tie) allPlay(lines []model.BoardPlayer) bool {
	return len(t.rows) <= len(t.lines) && !slices.ContainsFunc(lines, idle)
}

// ties groups rows with the lines that they may be. Accuracy has a say only if it fits most of
// them, since mods count it in different ways.
func ties(rows []model.Participant, lines []model.BoardPlayer) []tie {
	strict, fitting := groupAlike(rows, lines, func(accuracy int) int { return accuracy })
	if fitting == len(rows) {
		return strict
	}
	loose, found := groupAlike(rows, lines, func(int) int { return 0 })
	if 2*fitting > found {
		return strict
	}
	return loose
}

// groupAlike groups by scores and by what aim makes of an accuracy. found counts the rows that get a line.
func groupAlike(rows []model.Participant, lines []model.BoardPlayer, aim func(accuracy int) int) (groups []tie, found int) {
	type look struct{ frags, deaths, flags, aim int }
	at := make(map[look]int, len(rows))
	for i, row := range rows {
		key := look{row.Frags, row.Deaths, row.Flags, aim(row.Accuracy)}
		if _, ok := at[key]; !ok {
			at[key], groups = len(groups), append(groups, tie{})
		}
		groups[at[key]].rows = append(groups[at[key]].rows, i)
	}
	for i, line := range lines {
		if g, ok := at[look{line.Frags, line.Deaths, line.Flags, aim(line.Accuracy)}]; ok && !line.Bot && !idle(line) {
			groups[g].lines = append(groups[g].lines, i)
		}
	}
	for _, t := range groups {
		found += min(len(t.rows), len(t.lines))
	}
	return groups, found
}

// harmless reports whether every way of pairing the tie's rows and lines gives the same result.
func (t tie) harmless(m *model.Match, lines []model.BoardPlayer) bool {
	if len(t.lines) == 0 {
		return true
	}
	first := lines[t.lines[0]]
	for _, i := range t.lines {
		if lines[i].Spectator != first.Spectator || m.Mode.Teams() && !first.Spectator && lines[i].Team != first.Team {
			return false
		}
	}
	if len(t.rows) <= len(t.lines) || first.Spectator && !fought(m.Players[t.rows[0]].Score) {
		return true
	}
	// One of them has left. Without teams, those who are beaten have lost whether they stayed or not.
	return !m.Mode.Teams() && !first.Spectator && slices.ContainsFunc(lines, func(l model.BoardPlayer) bool {
		return !l.Spectator && l.Frags > first.Frags
	})
}
