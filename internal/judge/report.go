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

// FromReport makes a match of a report, with what its scoreboard and the earlier polls add.
func FromReport(r model.Report) *model.Match {
	m := &model.Match{ServerID: r.ServerID, Mode: r.Mode, Map: r.Map, Vouched: r.Vouched, Players: reported(r.Rows)}
	var lastSeen []model.BoardPlayer
	switch board := r.Board; {
	case board == nil, len(board.Players) == 0 && board.Clients > 0, hidesTeams(r):
		m.Evidence = model.BoardSilent
	case board.Mode != r.Mode, board.Map != r.Map, board.SecondsLeft > 0:
		m.Evidence = model.BoardDisagrees
	default:
		lastSeen, m.Evidence = join(m, board)
	}
	if m.Evidence == model.BoardAgrees {
		takeBoard(m, r.Board)
		addPolls(m, r, lastSeen)
	}
	if m.Evidence != model.BoardAgrees {
		m.Players, m.Teams, m.MasterMode = reported(r.Rows), nil, 0
		putInOrder(m)
	}
	return m
}

// hidesTeams reports whether a team game's scoreboard has players but no teams.
func hidesTeams(r model.Report) bool {
	return r.Mode.Teams() && r.Board.Mode == r.Mode && len(r.Board.Teams) == 0 &&
		(len(r.Earlier) == 0 || slices.ContainsFunc(r.Board.Players, func(p model.BoardPlayer) bool { return !p.Spectator }))
}

// FromBoard makes an unverified match of a scoreboard alone.
func FromBoard(serverID int64, board *model.Scoreboard) *model.Match {
	m := &model.Match{ServerID: serverID, Mode: board.Mode, Map: board.Map, Evidence: model.BoardOnly}
	addGuests(m, board.Players)
	takeBoard(m, board)
	putInOrder(m)
	return m
}

// putInOrder puts teams and players best first. It returns where each player was before.
func putInOrder(m *model.Match) (was []int) {
	slices.SortStableFunc(m.Teams, func(a, b model.Team) int { return cmp.Compare(b.Score, a.Score) })
	was = make([]int, len(m.Players))
	for i := range was {
		was[i] = i
	}
	flags := 1
	if m.Mode.FlagName() == "" {
		flags = 0 // whatever a mod counts there, it wins nothing
	}
	slices.SortStableFunc(was, func(i, j int) int {
		a, b := &m.Players[i], &m.Players[j]
		return cmp.Or(
			cmp.Compare(min(a.Presence, model.Left), min(b.Presence, model.Left)),
			flags*cmp.Compare(b.Flags, a.Flags), cmp.Compare(b.Frags, a.Frags), cmp.Compare(a.Deaths, b.Deaths),
			cmp.Compare(a.AccountID, b.AccountID))
	})
	m.Players = pick(m.Players, was)
	return was
}

// pick returns the items with the given indexes.
func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, at := range indexes {
		picked[i] = items[at]
	}
	return picked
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
	takeTeams(m, board)
}

// takeTeams adds those of a scoreboard's teams that the match lacks.
func takeTeams(m *model.Match, board *model.Scoreboard) {
	if !m.Mode.Teams() {
		return
	}
	for _, team := range board.Teams[:min(len(board.Teams), maxBoardPlayers)] {
		// Players find their team by its name, so a name stands for one team.
		team.Name = clip(team.Name, maxTeamName)
		if teamPlace(m.Teams, team.Name) == 0 && len(m.Teams) < maxBoardPlayers {
			m.Teams = append(m.Teams, team)
		}
	}
}

// addGuests adds the players and bots of lines that no account has claimed, and returns their lines.
func addGuests(m *model.Match, lines []model.BoardPlayer) (added []model.BoardPlayer) {
	for _, line := range lines[:min(len(lines), maxBoardPlayers)] {
		if line.Spectator {
			continue
		}
		p := model.Participant{
			Bot: line.Bot, Accuracy: line.Accuracy,
			Score: model.Score{Frags: line.Frags, Deaths: line.Deaths, Flags: line.Flags},
		}
		takeLine(m, &p, line)
		m.Players, added = append(m.Players, p), append(added, line)
	}
	return added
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
