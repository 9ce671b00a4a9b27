package info

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// maxReply is past the largest real reply, the scores of 128 teams.
	maxReply = 2048
	// firstResend doubles with each try, so that one second holds three.
	firstResend = 250 * time.Millisecond
	// socketBuffer holds the replies of many full servers that answer at once.
	socketBuffer = 4 << 20
)

// ErrSilent reports that no usable reply came in time.
var ErrSilent = errors.New("the info port does not answer")

// A request is padded to one size, so that the start of any reply can be looked
// up. It holds its numbers, then a zero, which keeps mods from reading the rest
// as a wish for their extensions, then random bytes.
type request [12]byte

func newRequest(numbers ...int) request {
	var req request
	n := copy(req[:], new(cube.Writer).Int(numbers...).Int(0).Bytes())
	rand.Read(req[n:])
	return req
}

// A query waits for the replies to one request.
type query struct {
	to netip.AddrPort
	// take is given each reply, and reports whether the answer is now complete.
	take func(reply []byte) bool
	done chan struct{}
}

// A Client asks any number of servers at once over one socket.
// It takes a reply only from the address that it asked.
type Client struct {
	conn    *net.UDPConn
	stopped chan struct{}

	mu      sync.Mutex // guards queries, and is held while one takes a reply
	queries map[request]*query
}

// NewClient returns a Client that owns conn until Close.
func NewClient(conn *net.UDPConn) *Client {
	_ = conn.SetReadBuffer(socketBuffer) // With less, a lost reply is asked for again.
	c := &Client{conn: conn, stopped: make(chan struct{}), queries: make(map[request]*query)}
	go c.receive()
	return c
}

// Close closes the socket. Queries still under way end with their contexts.
func (c *Client) Close() error {
	err := c.conn.Close()
	<-c.stopped
	return err
}

// Ping returns the plain reply of the server with that game port, which has no
// players or teams. It asks again until ctx ends, and then returns ErrSilent.
func (c *Client) Ping(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error) {
	var board *model.Scoreboard
	err := c.ask(ctx, game, []int{1}, func(reply []byte) (ok bool) {
		board, ok = parsePlain(reply)
		return ok
	})
	if err != nil {
		return nil, err
	}
	return board, nil
}

// Scoreboard is [Client.Ping] with the players and teams, unless no one is
// there. If either has not come in full when ctx ends, as from a server that
// hides them, the board has neither: half a board would mislead.
func (c *Client) Scoreboard(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error) {
	board, err := c.Ping(ctx, game)
	if err != nil || board.Clients == 0 {
		return board, err
	}
	var (
		teams    []model.Team
		teamsErr error
		wg       sync.WaitGroup
	)
	if board.Mode.Teams() {
		wg.Go(func() {
			teamsErr = c.ask(ctx, game, []int{extended, extTeams}, func(reply []byte) (ok bool) {
				teams, ok = parseTeams(reply)
				return ok
			})
		})
	}
	var (
		ro      roster
		players []model.BoardPlayer
	)
	playersErr := c.ask(ctx, game, []int{extended, extPlayers, allPlayers}, func(reply []byte) (complete bool) {
		ro.add(reply)
		players, complete = ro.players()
		return complete
	})
	wg.Wait()
	if playersErr == nil && teamsErr == nil {
		board.Players, board.Teams = players, teams
	}
	return board, nil
}

// ask sends a request until take is content or ctx ends. It does not call take after it returns.
func (c *Client) ask(ctx context.Context, game netip.AddrPort, numbers []int, take func([]byte) bool) error {
	req := newRequest(numbers...)
	q := &query{to: unmapped(Port(game)), take: take, done: make(chan struct{})}
	c.mu.Lock()
	c.queries[req] = q
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.queries, req)
	}()

	for pause := firstResend; ctx.Err() == nil; pause *= 2 {
		// A datagram that cannot be sent is no different from one that is lost.
		_, _ = c.conn.WriteToUDPAddrPort(req[:], q.to)
		select {
		case <-q.done:
			return nil
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return ErrSilent
}

func (c *Client) receive() {
	defer close(c.stopped)
	buf := make([]byte, maxReply+1)
	for {
		n, from, err := c.conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil && n >= len(request{}) && n <= maxReply {
			c.deliver(unmapped(from), request(buf), buf[len(request{}):n])
		}
	}
}

func (c *Client) deliver(from netip.AddrPort, req request, reply []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if q := c.queries[req]; q != nil && q.to == from && q.take(reply) {
		delete(c.queries, req)
		close(q.done)
	}
}

func unmapped(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}
