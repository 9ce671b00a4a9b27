// Package player is a game client that a program steers. It speaks the game's
// protocol to a real server, keeps a console as the game does, and offers and
// answers for keys.
//
// It loads no map and needs none: a server takes a client's word for its hits
// and for the flags that it touches. Play on a map that the server has no file
// for, or the server benches the player for having a modified one.
//
// A method that takes a context returns once the server has confirmed the act.
package player

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
)

// spawnEvery is how often a dead player asks to spawn. Some modes ignore the
// request for a few seconds.
const spawnEvery = 250 * time.Millisecond

// ErrDisconnected ends a wait for something that can no longer happen.
var ErrDisconnected = errors.New("not connected to the server")

// Key is a key as the game's authkey command stores it.
type Key struct {
	Name    string
	Private auth.PrivateKey
}

// Config describes a player.
type Config struct {
	Nick string
	// Keys are by domain.
	Keys map[string]Key
	// From is the address to connect from. A kick hits everyone at the victim's
	// address, so players on one machine need different ones of 127.0.0.0/8.
	// The default is 127.0.0.1.
	From netip.Addr
	// NoAutoAuth is the game's "autoauth 0".
	NoAutoAuth bool
	// Mute makes a player that connects and never gives its name.
	Mute bool
	// MapPrefix begins the names of the maps that the player has. On any other it seems to be
	// loading, and so is not benched for a wrong checksum.
	MapPrefix string
}

// Player is one client. It is safe for concurrent use.
type Player struct {
	server netip.AddrPort
	socket *socket
	host   *enet.Host
	born   time.Time
	done   chan struct{} // closed when run has returned

	mu       sync.Mutex // guards what follows
	cfg      Config
	peer     *enet.Peer
	view     View
	console  console
	stayDead bool
	reloaded time.Time     // when the gun can fire again
	fault    error         // the first thing that the server should not have sent
	changed  chan struct{} // closed and replaced whenever the server has said something
}

// socket can fall silent, as a cut cable does.
type socket struct {
	*net.UDPConn
	cut atomic.Bool
}

func (s *socket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	if s.cut.Load() {
		return len(b), nil
	}
	return s.UDPConn.WriteToUDPAddrPort(b, to)
}

// Dial starts to connect a player, which the caller must close.
func Dial(server netip.AddrPort, cfg Config) (*Player, error) {
	if !cfg.From.IsValid() {
		cfg.From = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(cfg.From, 0)))
	if err != nil {
		return nil, fmt.Errorf("open a socket for %s: %w", cfg.Nick, err)
	}
	keys := make(map[string]Key)
	maps.Copy(keys, cfg.Keys)
	cfg.Keys = keys
	p := &Player{
		server: server, socket: &socket{UDPConn: conn}, born: time.Now(), done: make(chan struct{}),
		cfg: cfg, view: newView(), changed: make(chan struct{}),
	}
	p.host = enet.NewHost(p.socket, enet.Config{})
	p.peer = p.host.Connect(server)
	go p.run()
	return p, nil
}

// Join is [Dial], and waits until the player is in.
func Join(ctx context.Context, server netip.AddrPort, cfg Config) (*Player, error) {
	p, err := Dial(server, cfg)
	if err != nil {
		return nil, err
	}
	if err := p.Until(ctx, "join", welcomed); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func welcomed(v *View) bool { return v.Welcomed }

// Reconnect is the game's /reconnect: a new connection from the same port,
// begun before the old one ends, if that has not ended already.
func (p *Player) Reconnect(ctx context.Context) error {
	p.mu.Lock()
	old := p.peer
	p.peer, p.view = p.host.Connect(p.server), newView()
	p.console.skip()
	p.mu.Unlock()
	defer old.Disconnect(0)
	return p.Until(ctx, "reconnect", welcomed)
}

// Leave disconnects in good order.
func (p *Player) Leave(ctx context.Context) error {
	p.link().Disconnect(0)
	return p.Until(ctx, "leave", func(v *View) bool { return v.Gone })
}

// Vanish is [Player.Close] without a word to the server, which notices after
// 5 to 30 seconds.
func (p *Player) Vanish() {
	p.socket.cut.Store(true)
	p.Close()
}

// Close drops the connection, if there is one, and frees the socket.
func (p *Player) Close() {
	_ = p.host.Close() // a socket that broke earlier has already ended every wait
	<-p.done
}

// Fault returns the first thing that the server sent and should not have.
func (p *Player) Fault() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.fault
}

// Look calls see with what the player knows now. The view must not be kept.
func (p *Player) Look(see func(*View)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	see(&p.view)
}

// Self returns the player's own line of the scoreboard.
func (p *Player) Self() (self Client) {
	p.Look(func(v *View) { self = *v.Self() })
	return self
}

// Until waits for the player's view to satisfy done, which it checks whenever
// the server has said something. goal completes "NICK could not …".
func (p *Player) Until(ctx context.Context, goal string, done func(*View) bool) error {
	for {
		p.mu.Lock()
		reached, gone, changed, nick := done(&p.view), p.view.Gone, p.changed, p.cfg.Nick
		p.mu.Unlock()
		switch {
		case reached:
			return nil
		case gone:
			return fmt.Errorf("%s could not %s: %w", nick, goal, ErrDisconnected)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("%s could not %s: %w", nick, goal, context.Cause(ctx))
		}
	}
}

// Send sends any bytes as a packet of messages.
func (p *Player) Send(packet []byte) { p.link().Send(cube.MessageChannel, packet) }

// SendUnreliable is [Player.Send] for a packet that may be lost.
func (p *Player) SendUnreliable(packet []byte) { p.link().SendUnreliable(cube.MessageChannel, packet) }

func (p *Player) link() *enet.Peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.peer
}

func message(kind cube.Message) *cube.Writer { return new(cube.Writer).Message(kind) }

// reply is Send for callers that hold the lock.
func (p *Player) reply(w *cube.Writer) { p.peer.Send(cube.MessageChannel, w.Bytes()) }

// act sends a message and waits for its effect.
func (p *Player) act(ctx context.Context, w *cube.Writer, goal string, done func(*View) bool) error {
	p.Send(w.Bytes())
	return p.Until(ctx, goal, done)
}

func (p *Player) run() {
	defer close(p.done)
	defer p.update(func() { p.view.Gone = true })
	tick := time.NewTicker(spawnEvery)
	defer tick.Stop()
	for {
		select {
		case event, open := <-p.host.Events():
			if !open {
				return
			}
			if event.Kind != enet.Received || event.Channel == cube.MessageChannel {
				p.update(func() { p.handle(event) })
			}
		case <-tick.C:
			p.update(p.trySpawn)
		}
	}
}

// update makes a change under the lock, and wakes those who wait for one.
func (p *Player) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Player) handle(event enet.Event) {
	switch {
	case event.Peer != p.peer:
	case event.Kind == enet.Disconnected:
		p.view.Gone = true
		p.console.printf("disconnected: %v", cube.Reason(event.Code))
	default:
		p.read(cube.NewReader(event.Data), nil)
	}
}
