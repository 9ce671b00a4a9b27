package registry

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// The pace of polls.
const (
	// busyPace is half an intermission, so that the end of a game is seen even if one poll is lost.
	busyPace = 5 * time.Second
	// endPace follows a game from its last second to its final scores.
	endPace = time.Second
	// idlePace is what the pause doubles up to while a server is empty or silent.
	idlePace = 30 * time.Second
	// gonePace is for a server that has been silent for goneAfter.
	gonePace  = 10 * time.Minute
	goneAfter = time.Hour
)

const (
	pollTimeout = 2 * time.Second
	// pollsPerTick spreads replies out, so that they fit the socket's buffer.
	pollsPerTick = 200
	maxPolling   = 2048
	// lostAfter is how long an info port stays silent before its server leaves the list.
	lostAfter = 3 * time.Minute
	// seenGrain is how often an idle server's row is written just to say that it is still there.
	seenGrain = 5 * time.Minute
	// modEvery is how often a server that does not register again is asked which program it runs.
	modEvery = 10 * time.Minute
)

type pollState struct {
	running bool
	// pause is the wait after the last poll, and next is when it ends.
	pause time.Duration
	next  time.Time
	// silentSince is the first of the polls that have gone unanswered in a row. It
	// is not stored, so that time for which we were away is not held against a server.
	silentSince time.Time
	savedAt     time.Time
	// mod is the last answer to which program runs there, and modAt when that was last asked.
	mod   model.Mod
	modAt time.Time
}

// restart plans the first poll after a ping.
func (p *pollState) restart(board *model.Scoreboard, now time.Time) {
	p.pause, p.next, p.silentSince, p.savedAt = busyPace, now, time.Time{}, now
	if board.Clients == 0 {
		p.next = now.Add(busyPace)
	}
}

// expectPlayers cuts short the long pause of an empty server.
func (p *pollState) expectPlayers(now time.Time) {
	if p.pause > busyPace {
		p.pause, p.next = 0, now
	}
}

func (r *Registry) startPoll(ctx context.Context, e *entry, now time.Time) (started bool) {
	if e.poll.running || now.Before(e.poll.next) || !e.Online() && r.abandoned(e) {
		return false
	}
	e.poll.running = true
	r.polling++
	r.stats.Polls++
	addr := e.Addr
	if e.Online() && now.Sub(e.poll.modAt) >= modEvery {
		e.poll.modAt = now
		r.spawn(addr, func() { r.askMod(ctx, e, addr) })
	}
	r.spawn(addr, func() {
		var board *model.Scoreboard
		defer func() { r.endPoll(e, board, time.Now()) }()
		ctx, cancel := context.WithTimeout(ctx, pollTimeout)
		defer cancel()
		board, _ = r.cfg.Network.Scoreboard(ctx, addr)
	})
	return true
}

// askMod finds out which program a server runs, for the next board to say.
func (r *Registry) askMod(ctx context.Context, e *entry, addr netip.AddrPort) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	mod, err := r.cfg.Network.Mod(ctx, addr)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil && mod != e.mod() {
		e.poll.mod, e.poll.next = mod, time.Time{}
	}
}

// mod returns the program that runs at e, as this node or else another has found.
func (e *entry) mod() model.Mod {
	if e.poll.mod == model.ModUnknown && e.Live != nil {
		return e.Live.Mod
	}
	return e.poll.mod
}

// endPoll takes in a poll's board, which is nil if the server was silent.
func (r *Registry) endPoll(e *entry, board *model.Scoreboard, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e.poll.running = false
	r.polling--
	switch {
	case board == nil, r.abandoned(e):
		r.noteSilence(e, now)
	case r.roomFor(e.Addr) == nil:
		r.noteBoard(e, board, now)
	}
	e.poll.pause = e.pace(board, now)
	// Servers that registered together drift apart.
	e.poll.next = now.Add(e.poll.pause - rand.N(e.poll.pause/10))
}

// abandoned reports whether e's server has a key and no link. Such a server always has one while it
// runs, so whatever answers on its port is a stranger.
func (r *Registry) abandoned(e *entry) bool {
	return e.holder != nil && e.holder.key != "" && !r.linked(e.holder) && !r.cutOff
}

func (e *entry) pace(board *model.Scoreboard, now time.Time) time.Duration {
	switch {
	case !e.Online() && now.Sub(e.lastSign()) > goneAfter:
		return gonePace
	case board == nil || board.Clients == 0:
		return min(max(2*e.poll.pause, busyPace), idlePace)
	case e.game.ending() && board.SecondsLeft == 0:
		return endPace
	case board.SecondsLeft > 0 && !board.Paused:
		return min(busyPace, time.Duration(board.SecondsLeft)*time.Second+endPace)
	default:
		return busyPace
	}
}

func (r *Registry) noteSilence(e *entry, now time.Time) {
	if e.poll.silentSince.IsZero() {
		e.poll.silentSince = now
	}
	// SeenAt counts too, since a lobby or another node may have moved it.
	if e.Online() && now.Sub(e.poll.silentSince) >= lostAfter && now.Sub(e.SeenAt) >= lostAfter {
		r.learn(e, model.Server{LostAt: stamp(now, e.SeenAt)})
	}
}

func (r *Registry) noteBoard(e *entry, board *model.Scoreboard, now time.Time) {
	e.poll.silentSince = time.Time{}
	e.game.see(board, now)
	e.polls.see(board, e.pollRoom())
	facts := e.sighting(e.labelled(board), now)
	if e.Online() && sameIdle(e.Live, facts.Live) && now.Sub(e.poll.savedAt) < seenGrain {
		r.absorb(e, facts)
		return
	}
	e.poll.savedAt = now
	r.learn(e, facts)
}

// sighting returns the facts that follow from the info port showing board.
func (e *entry) sighting(board *model.Scoreboard, now time.Time) model.Server {
	at, live := stamp(now, e.SeenAt, e.LostAt), *board
	live.Mod = e.mod()
	return model.Server{
		SeenAt: at,
		Lobby:  e.Lobby && board.Mode == model.ModeCoopEdit,
		Name:   strings.TrimSpace(cube.FilterText(board.Description, len(board.Description))),
		Live:   &live,
		LiveAt: at,
	}
}

// sameIdle reports whether two boards show the same empty server. Its clock is of no interest.
func sameIdle(a, b *model.Scoreboard) bool {
	return a != nil && a.Clients == 0 && b.Clients == 0 && a.Description == b.Description &&
		a.Mode == b.Mode && a.Map == b.Map && a.MasterMode == b.MasterMode && a.MaxClients == b.MaxClients && a.Mod == b.Mod
}
