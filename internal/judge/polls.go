package judge

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// closingSeconds is how near the end a poll shows who played to the end. Polls come each second then.
	closingSeconds = 2
	// maxDrift is how far someone's frags and deaths together can move between two polls.
	maxDrift = 8
	// maxPolls bounds the work on one report. The first poll and the latest are used.
	maxPolls = 64
)

// addPolls traces the players of a report that agrees with its scoreboard through the earlier polls,
// puts them in order, and keeps the polls that change the verdict. final has their lines at the end.
func addPolls(m *model.Match, r model.Report, final []model.BoardPlayer) {
	boards := slices.DeleteFunc(slices.Clone(r.Earlier), func(b *model.Scoreboard) bool {
		return b == nil || b.Mode != m.Mode || b.Map != m.Map || b.SecondsLeft == 0 || len(b.Players) == 0 && b.Clients > 0
	})
	if len(boards) > maxPolls {
		boards = slices.Delete(boards, 1, len(boards)-maxPolls+1)
	}
	traces := trace(m, boards, final)

	anchored, unseen := false, false
	for i := range r.Rows {
		p := &m.Players[i]
		at, line := traces[i].last()
		if p.Presence == model.Left && at != none {
			takeLine(m, p, line)
		}
		anchored = anchored || p.Presence != model.Left || at != none && boards[at].SecondsLeft <= closingSeconds
		unseen = unseen || p.Presence == model.Left && at == none && fought(p.Score)
	}
	if !anchored {
		m.Evidence = model.BoardDisagrees
		return
	}
	m.Vouched = m.Vouched || !unseen

	for _, board := range slices.Backward(boards) {
		takeTeams(m, board) // the game drops a team that nobody is on
	}
	was := putInOrder(m)
	if len(boards) == 0 {
		return
	}
	traces, final = pick(traces, was), pick(final, was)
	for at, board := range boards {
		m.Polls = append(m.Polls, poll(m, board, func(player int) model.BoardPlayer { return traces[player][at] }))
	}
	end := poll(m, r.Board, func(player int) model.BoardPlayer { return final[player] })
	end.Strangers, end.Bots = 0, 0 // all who play at the end have a row
	m.Polls = append(m.Polls, end)
	thin(m)
}

// sightings are one player's lines, by poll. A line has no nickname where the player was not there.
type sightings []model.BoardPlayer

// last returns the latest poll that saw the player in play, or none.
func (s sightings) last() (int, model.BoardPlayer) {
	for at, line := range slices.Backward(s) {
		if plays(line) {
			return at, line
		}
	}
	return none, model.BoardPlayer{}
}

func plays(line model.BoardPlayer) bool { return line.Nick != "" && !line.Spectator }

// trace follows each player back through the polls: by nickname, and by their scores where that
// has changed or, as for a leaver, is unknown.
func trace(m *model.Match, boards []*model.Scoreboard, final []model.BoardPlayer) []sightings {
	traces, next := make([]sightings, len(m.Players)), slices.Clone(final)
	lost := make([]bool, len(m.Players)) // has been seen, but not in the poll after this one
	for i, p := range m.Players {
		traces[i] = make(sightings, len(boards))
		next[i].Frags, next[i].Deaths = p.Frags, p.Deaths
	}
	for at, board := range slices.Backward(boards) {
		free := slices.Clone(board.Players[:min(len(board.Players), maxBoardPlayers)])
		claim := func(player int, fits func(line model.BoardPlayer) bool) {
			if i := nearest(free, next[player], fits); i != none && traces[player][at].Nick == "" {
				traces[player][at], next[player] = free[i], free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
		for i := range next {
			claim(i, func(line model.BoardPlayer) bool { return line.Nick == next[i].Nick })
		}
		for i := range next {
			if !lost[i] && (next[i].Nick != "" || fought(m.Players[i].Score)) {
				claim(i, func(line model.BoardPlayer) bool {
					return plays(line) && line.Deaths <= next[i].Deaths && drift(line, next[i]) <= maxDrift
				})
			}
			lost[i] = next[i].Nick != "" && traces[i][at].Nick == ""
		}
	}
	return traces
}

// nearest returns the index of the fitting line that is most like to, with those in play first, or none.
func nearest(lines []model.BoardPlayer, to model.BoardPlayer, fits func(model.BoardPlayer) bool) int {
	best := none
	for i, line := range lines {
		if line.Bot != to.Bot || !fits(line) {
			continue
		}
		if best == none || cmp.Or(oneIf(line.Spectator)-oneIf(lines[best].Spectator), drift(line, to)-drift(lines[best], to)) < 0 {
			best = i
		}
	}
	return best
}

func drift(a, b model.BoardPlayer) int {
	return max(a.Frags-b.Frags, b.Frags-a.Frags) + max(a.Deaths-b.Deaths, b.Deaths-a.Deaths)
}

func poll(m *model.Match, board *model.Scoreboard, lineOf func(player int) model.BoardPlayer) model.Poll {
	p := model.Poll{
		SecondsLeft: board.SecondsLeft, Speed: board.Speed, MasterMode: board.MasterMode,
		Players: make([]model.Sighting, len(m.Players)),
	}
	count := func(line model.BoardPlayer, n int) {
		if plays(line) && line.Bot {
			p.Bots += n
		} else if plays(line) {
			p.Strangers += n
		}
	}
	for _, line := range board.Players[:min(len(board.Players), maxBoardPlayers)] {
		count(line, +1)
	}
	for i := range m.Players {
		line := lineOf(i)
		count(line, -1)
		p.Players[i] = model.Sighting{Playing: plays(line), Master: line.Master, Frags: line.Frags}
		if plays(line) {
			p.Players[i].Team = teamPlace(m.Teams, clip(line.Team, maxTeamName))
		}
	}
	for _, team := range m.Teams {
		score := 0
		if place := teamPlace(board.Teams, team.Name); place != 0 {
			score = board.Teams[place-1].Score
		}
		p.Teams = append(p.Teams, score)
	}
	return p
}

// thin drops the polls that the verdict does not depend on, which for most matches is all.
func thin(m *model.Match) {
	verdict, polls := fromScores(m), m.Polls
	keeps := func(fewer []model.Poll) bool {
		m.Polls = fewer
		if same := reflect.DeepEqual(fromScores(m), verdict); same {
			polls = fewer
		}
		m.Polls = polls
		return len(polls) == len(fewer)
	}
	if keeps(nil) {
		return
	}
	for at := len(polls) - 2; at >= 0; at-- { // the last is the final scoreboard
		keeps(slices.Delete(slices.Clone(polls), at, at+1))
	}
}
