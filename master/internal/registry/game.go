package registry

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// reportWait covers an intermission, and the time that word of a report takes to reach this node.
	reportWait = 15 * time.Second
	// reporterFor is how long after its last report a server is left to report its own games.
	reporterFor = 7 * 24 * time.Hour
	// overtime is the most that a tie puts back on the clock.
	overtime = 120
)

// A gameWatch finds the final scores of games in a series of boards.
//
// Nothing announces an intermission. The clock shows 0 then, but also in the
// last second of play, and overtime may still follow that.
type gameWatch struct {
	// armed is set once the server has been seen outside an intermission, so that
	// one in progress when we start is not taken a second time.
	armed bool
	// final is the game that seemed to end at endedAt, or nil.
	final   *model.Scoreboard
	endedAt time.Time
}

func (g *gameWatch) ending() bool { return g.final != nil }

func (g *gameWatch) see(board *model.Scoreboard, now time.Time) {
	sameGame := g.ending() && board.Mode == g.final.Mode && board.Map == g.final.Map
	switch {
	case board.SecondsLeft > 0 || board.Clients == 0:
		g.armed = true
		if sameGame && board.SecondsLeft > 0 && board.SecondsLeft <= overtime && slices.ContainsFunc(board.Players, hasScored) {
			g.final = nil
		}
	case !slices.ContainsFunc(board.Players, hasScored) || model.CheckGame(board.Mode, board.Map) != nil:
	case g.armed:
		g.armed, g.final, g.endedAt = false, board, now
	case sameGame && movedOn(g.final, board):
		// Otherwise the earlier board is kept: players leave it during the intermission.
		g.final = board
	}
}

// take returns a game that ended reportWait ago, once.
func (g *gameWatch) take(now time.Time) *model.Scoreboard {
	if !g.ending() || now.Sub(g.endedAt) < reportWait {
		return nil
	}
	final := g.final
	g.final = nil
	return final
}

func hasScored(p model.BoardPlayer) bool { return p.Frags != 0 || p.Deaths != 0 || p.Flags != 0 }

// movedOn reports whether anyone has scored between two boards.
func movedOn(before, after *model.Scoreboard) bool {
	return slices.ContainsFunc(after.Players, func(p model.BoardPlayer) bool {
		return hasScored(p) && !slices.ContainsFunc(before.Players, func(q model.BoardPlayer) bool {
			return p.Frags == q.Frags && p.Deaths == q.Deaths && p.Flags == q.Flags
		})
	}) || slices.ContainsFunc(after.Teams, func(t model.Team) bool {
		return t.Score != 0 && !slices.Contains(before.Teams, t)
	})
}

// storeGame stores a finished game of a listed server that does not report its own. One with a key
// does, even if its first record is still to come.
func (r *Registry) storeGame(ctx context.Context, e *entry, now time.Time) {
	final := e.game.take(now)
	if final == nil || !e.Listed() || e.holder == nil || e.holder.key != "" || now.Sub(e.ReportAt) < reporterFor {
		return
	}
	if link := e.holder.link; link.Up() && link.Node != r.cfg.Node {
		return // That master polls it too.
	}
	server := Reporter{Sender: Sender{Addr: e.Addr}, ID: e.ID, Ranked: e.holder.ranked}
	r.spawn(e.Addr, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSaveTimeout)
		defer cancel()
		if err := r.cfg.Observe(ctx, server, final); err != nil {
			r.cfg.Logger.Warn("cannot store an unreported game", "server", server.ID, "error", err)
		}
	})
}
