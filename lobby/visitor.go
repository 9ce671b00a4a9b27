package lobby

import (
	"context"
	"net/netip"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/presence"
)

// visitor is one connection. Nothing is remembered from one to the next, so a
// player who reconnects is a stranger again. It implements [presence.Visitor].
type visitor struct {
	lobby   *Server
	peer    *enet.Peer
	cn      int
	trusted bool
	// ctx ends when the visitor leaves.
	ctx      context.Context
	cancel   context.CancelFunc
	commands chan string
	// session is nil until the visitor has given its name, and is set before
	// any goroutine is spawned.
	session *presence.Session

	// These belong to the goroutine in Server.serve.
	lastAct               time.Time
	traffic, acts, offers *rate.Limiter
	cancelTest            [keyKinds]context.CancelFunc

	mu        sync.Mutex // guards what follows
	lastID    int
	questions map[question]chan string
	// proof takes the name under which the everyday key is next offered. It is
	// nil unless Prove is waiting for that.
	proof chan<- string
}

func newVisitor(ctx context.Context, s *Server, peer *enet.Peer, cn int, now time.Time) *visitor {
	ctx, cancel := context.WithCancel(ctx)
	return &visitor{
		lobby: s, peer: peer, cn: cn, trusted: s.cfg.Trust.Contains(peer.Addr().Addr()),
		ctx: ctx, cancel: cancel, commands: make(chan string, maxQueued),
		lastAct: now, traffic: trafficRate.Bucket(), acts: actRate.Bucket(), offers: offerRate.Bucket(),
		questions: make(map[question]chan string),
	}
}

// ClientNum returns the number by which the game knows the visitor.
func (v *visitor) ClientNum() int { return v.cn }

// Addr returns the visitor's address, which is for limits and never for show.
func (v *visitor) Addr() netip.Addr { return v.peer.Addr().Addr() }

// Tell shows one line of plain text on the visitor's console. A line that is
// meant to be typed stands out.
func (v *visitor) Tell(line string) {
	colour := cube.Plain
	if strings.HasPrefix(line, "/") {
		colour = cube.Cyan
	}
	v.tellIn(colour, line)
}

// tellIn shows a line in a colour. The line cannot change colour or start a new
// line itself, since it may quote a visitor.
func (v *visitor) tellIn(colour cube.Colour, line string) {
	for _, part := range paintedParts(colour, line) {
		v.send(message(cube.MsgServMsg).Text(part))
	}
}

// paintedParts returns a line in as many coloured parts as the game needs to show all of it.
func paintedParts(colour cube.Colour, line string) (parts []string) {
	room := maxLine - len(colour.Paint(""))
	for part := range slices.Chunk([]rune(cube.FilterText(line, len(line))), room) {
		parts = append(parts, colour.Paint(string(part)))
	}
	return parts
}

func (v *visitor) send(packet *cube.Writer) { v.peer.Send(cube.MessageChannel, packet.Bytes()) }

// spawn runs work, which must end with v.ctx, off the lobby's own goroutine.
func (v *visitor) spawn(work func()) {
	v.lobby.workers.Go(func() {
		defer v.lobby.contain(v.peer)
		work()
	})
}

// contain, when deferred, turns a panic into the end of one connection.
func (s *Server) contain(peer *enet.Peer) {
	if cause := recover(); cause != nil {
		s.cfg.Logger.Error("dropped a visitor after a panic", "panic", cause, "stack", string(debug.Stack()))
		peer.Drop(uint32(cube.ReasonNone))
	}
}

// runCommands runs the visitor's commands one at a time, in order.
func (v *visitor) runCommands() {
	for {
		select {
		case <-v.ctx.Done():
			return
		case line, open := <-v.commands:
			if !open {
				v.Tell("the lobby is shutting down; in a minute, type /reconnect")
				v.peer.Disconnect(uint32(cube.ReasonNone))
				return
			}
			v.lobby.count.commands.Add(1)
			v.lobby.cfg.Commands.Run(v.ctx, v.session, line)
		}
	}
}
