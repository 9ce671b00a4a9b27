package registry

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The most lines of scoreboards that are kept of one game. The first is fifty changes among twenty players.
const (
	rankedPollLines   = 2048
	unrankedPollLines = 128
)

// gamePolls holds what polls saw of the current game, for the report at its end: the
// first and the last scoreboard of each line-up, and the first of the intermission.
type gamePolls struct {
	boards []*model.Scoreboard
	lines  int
}

// pollRoom returns the number of lines to keep, which is none unless a stats line may come to this node.
func (e *entry) pollRoom() int {
	switch s := e.holder; {
	case s == nil || len(s.links) == 0 || s.key != "":
		return 0
	case s.ranked:
		return rankedPollLines
	default:
		return unrankedPollLines
	}
}

func (g *gamePolls) see(board *model.Scoreboard, room int) {
	n := len(g.boards)
	switch {
	case room == 0, n > 0 && !goesOn(g.boards[n-1], board):
		*g = gamePolls{}
	case n > 0 && g.boards[n-1].SecondsLeft == 0 && board.SecondsLeft == 0 && !movedOn(g.boards[n-1], board):
		return // Players come and go during an intermission.
	case n > 1 && board.SecondsLeft > 0 && sameLineUp(g.boards[n-2], g.boards[n-1]) && sameLineUp(g.boards[n-1], board):
		g.drop(n - 1)
	}
	if room == 0 || len(board.Players) == 0 {
		return
	}
	g.boards, g.lines = append(g.boards, board), g.lines+len(board.Players)
	// The beginning says who played, and the end who left last.
	for g.lines > room && len(g.boards) > 0 {
		g.drop(len(g.boards) / 2)
	}
}

func (g *gamePolls) drop(i int) {
	g.lines -= len(g.boards[i].Players)
	g.boards = slices.Delete(g.boards, i, i+1)
}

func (g *gamePolls) of(mode model.Mode, mapName string) []*model.Scoreboard {
	if len(g.boards) == 0 || g.boards[0].Mode != mode || g.boards[0].Map != mapName {
		return nil
	}
	return slices.Clone(g.boards)
}

// goesOn reports whether two boards in a row show one game. The clock is put back only by a restart, and for overtime.
func goesOn(before, after *model.Scoreboard) bool {
	return before.Mode == after.Mode && before.Map == after.Map &&
		(after.SecondsLeft <= before.SecondsLeft || after.SecondsLeft <= overtime && slices.ContainsFunc(after.Players, hasScored))
}

func sameLineUp(a, b *model.Scoreboard) bool {
	return a.MasterMode == b.MasterMode && a.Speed == b.Speed && slices.EqualFunc(a.Players, b.Players, func(p, q model.BoardPlayer) bool {
		return p.Nick == q.Nick && p.Team == q.Team && p.Spectator == q.Spectator && p.Bot == q.Bot && p.Master == q.Master
	})
}
