package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Limits on what is kept of a scoreboard. The game's own are far lower.
const (
	maxBoardPlayers = 256
	maxNick         = 32
	maxTeamName     = 16
)

// FromReport makes a match of a report, with what its scoreboard adds.
func FromReport(r model.Report) *model.Match {
	m := &model.Match{ServerID: r.ServerID, Mode: r.Mode, Map: r.Map, Vouched: r.Vouched, Players: reported(r.Rows)}
	switch board := r.Board; {
	case board == nil, len(board.Players) == 0 && board.Clients > 0, r.Mode.Teams() && len(board.Teams) == 0 && board.Mode == r.Mode:
		m.Evidence = model.BoardSilent
	case board.Mode != r.Mode, board.Map != r.Map, board.SecondsLeft > 0:
		m.Evidence = model.BoardDisagrees
	default:
		if m.Evidence = join(m, board); m.Evidence != model.BoardAgrees {
			m.Players = reported(r.Rows)
			break
		}
		m.Vouched = true
		takeBoard(m, board)
	}
	putInOrder(m)
	return m
}

// FromBoard makes an unverified match of a scoreboard alone.
func FromBoard(serverID int64, board *model.Scoreboard) *model.Match {
	m := &model.Match{ServerID: serverID, Mode: board.Mode, Map: board.Map, Evidence: model.BoardOnly}
	addGuests(m, board.Players)
	takeBoard(m, board)
	putInOrder(m)
	return m
}

// putInOrder puts teams and players best first.
func putInOrder(m *model.Match) {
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
}

func reported(rows []model.ReportRow) []model.Participant {
	players := make([]model.Participant, len(rows))
	for i, row := range rows {
		players[i] = model.Participant{AccountID: row.AccountID, Score: row.Score, Accuracy: row.Percent()}
	}
	return players
}

func takeBoard(m *model.Match, board *model.Scoreboard) {
	m.MasterMode = board.MasterMode
	if !m.Mode.Teams() {
		return
	}
	for _, team := range board.Teams[:min(len(board.Teams), maxBoardPlayers)] {
		// Players find their team by its name, so a name stands for one team.
		team.Name = clip(team.Name, maxTeamName)
		if !slices.ContainsFunc(m.Teams, func(t model.Team) bool { return t.Name == team.Name }) {
			m.Teams = append(m.Teams, team)
		}
	}
}

// addGuests adds the players and bots of lines that no account has claimed.
func addGuests(m *model.Match, lines []model.BoardPlayer) {
	for _, line := range lines[:min(len(lines), maxBoardPlayers)] {
		if line.Spectator {
			continue
		}
		p := model.Participant{
			Bot: line.Bot, Accuracy: line.Accuracy,
			Score: model.Score{Frags: line.Frags, Deaths: line.Deaths, Flags: line.Flags},
		}
		takeLine(m, &p, line)
		m.Players = append(m.Players, p)
	}
}

func takeLine(m *model.Match, p *model.Participant, line model.BoardPlayer) {
	p.Nick, p.Teamkills = clip(line.Nick, maxNick), line.Teamkills
	if line.Spectator {
		p.Presence = model.Spectating
	} else if m.Mode.Teams() {
		p.Team = clip(line.Team, maxTeamName)
	}
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	runes := []rune(text)
	return string(runes[:min(len(runes), most)])
}

// tie is the rows and the scoreboard's lines, by index, that look the same.
type tie struct {
	rows, lines []int
}

// join finds each reported player on the scoreboard, which has no account names, by their scores.
func join(m *model.Match, board *model.Scoreboard) model.Evidence {
	claimed := make([]bool, len(board.Players))
	for _, t := range ties(m.Players, board.Players) {
		if !t.harmless(m, board.Players) {
			return model.BoardAmbiguous
		}
		for i, row := range t.rows {
			if i >= len(t.lines) {
				if len(t.lines) == 0 {
					m.Players[row].Presence = model.Left
				}
				continue
			}
			takeLine(m, &m.Players[row], board.Players[t.lines[i]])
			claimed[t.lines[i]] = true
			if len(t.rows) > 1 || len(t.lines) > 1 {
				m.Players[row].Nick = "" // it may be the other one's
			}
		}
	}
	if !slices.Contains(claimed, true) {
		return model.BoardDisagrees
	}
	var rest []model.BoardPlayer
	for i, line := range board.Players {
		if !claimed[i] {
			rest = append(rest, line)
		}
	}
	addGuests(m, rest)
	return model.BoardAgrees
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
		// The game kills whoever turns spectator, so one without a score has never played.
		idle := line.Spectator && line.Frags == 0 && line.Deaths == 0
		if g, ok := at[look{line.Frags, line.Deaths, line.Flags, aim(line.Accuracy)}]; ok && !line.Bot && !idle {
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
		if lines[i].Spectator != first.Spectator || m.Mode.Teams() && lines[i].Team != first.Team {
			return false
		}
	}
	if len(t.rows) <= len(t.lines) {
		return true
	}
	// One of them has left. Without teams, those who are beaten have lost whether they stayed or not.
	return !m.Mode.Teams() && !first.Spectator && slices.ContainsFunc(lines, func(l model.BoardPlayer) bool {
		return !l.Spectator && l.Frags > first.Frags
	})
}
