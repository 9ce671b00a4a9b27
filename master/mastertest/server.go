// Package mastertest is a light stand-in for a game server, for tests of a master.
// It has the two UDP ports and no link: add one with master/client, or by hand.
package mastertest

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	maxClients = 16
	// portTries bounds the search for two free ports in a row.
	portTries = 100
)

// A Server answers on an info port, and can let the canary in.
type Server struct {
	addr       netip.AddrPort
	game, info *net.UDPConn
	board      atomic.Pointer[model.Scoreboard]
	host       *enet.Host
	loops      sync.WaitGroup
}

// Locked returns the board of an empty server with a password. The canary does
// not try to join it, so one login on its link lists it.
func Locked() *model.Scoreboard {
	return &model.Scoreboard{Description: "test server", MasterMode: model.MasterPassword, MaxClients: maxClients}
}

// Open returns the board of an empty server that anyone may join.
func Open() *model.Scoreboard {
	board := Locked()
	board.MasterMode = model.MasterOpen
	return board
}

// Listen starts a server on two free ports of ip. It shows [Locked].
func Listen(ip netip.Addr) (s *Server, err error) {
	for range portTries {
		var game *net.UDPConn
		if game, err = net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, 0))); err != nil {
			return nil, fmt.Errorf("open a game port: %w", err)
		}
		if s, err = ListenInfo(game.LocalAddr().(*net.UDPAddr).AddrPort()); err == nil {
			s.game = game
			return s, nil
		}
		_ = game.Close()
	}
	return nil, err
}

// ListenInfo starts a server that has only the info port of the given game
// port, and so takes one descriptor. It shows [Locked] and cannot admit anyone.
func ListenInfo(game netip.AddrPort) (*Server, error) {
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(info.Port(game)))
	if err != nil {
		return nil, fmt.Errorf("open an info port: %w", err)
	}
	s := &Server{addr: game, info: conn}
	s.Show(Locked())
	s.loops.Go(s.answerInfo)
	return s, nil
}

// Addr returns the game port.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// Show puts board on the info port, or silences the port if it is nil. The caller must not change it afterwards.
func (s *Server) Show(board *model.Scoreboard) { s.board.Store(board) }

// Admit shows [Open], lets clients join the game port, and calls try with each
// key that they offer. A server that uses a master's auth sends the names for
// its domain there in a reqauth. Call Admit once at most.
func (s *Server) Admit(try func(domain, name string)) {
	s.Show(Open())
	s.host = enet.NewHost(s.game, enet.Config{MaxPeers: maxClients})
	s.loops.Go(func() {
		for event := range s.host.Events() {
			play(event, try)
		}
	})
}

// Close stops the server. A second call does no harm.
func (s *Server) Close() error {
	defer s.loops.Wait()
	switch {
	case s.host != nil:
		return errors.Join(s.host.Close(), s.info.Close())
	case s.game != nil:
		return errors.Join(s.game.Close(), s.info.Close())
	default:
		return s.info.Close()
	}
}

func (s *Server) answerInfo() {
	request := make([]byte, info.MaxRequest+1)
	for {
		n, from, err := s.info.ReadFromUDPAddrPort(request)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if board := s.board.Load(); err == nil && board != nil {
			for _, reply := range info.Replies(request[:n], board) {
				_, _ = s.info.WriteToUDPAddrPort(reply, from) // The asker tries again.
			}
		}
	}
}

func play(event enet.Event, try func(domain, name string)) {
	reply := new(cube.Writer)
	switch r := cube.NewReader(event.Data); {
	case event.Kind == enet.Connected:
		const number, session, password, description, domain = 0, 0, 0, "", ""
		reply.Message(cube.MsgServInfo).Int(number, cube.ProtocolVersion, session, password).Text(description).Text(domain)
	case r.Len() == 0:
		return
	default:
		switch cube.Message(r.Int()) {
		case cube.MsgConnect:
			reply.Message(cube.MsgWelcome)
		case cube.MsgAuthTry:
			try(r.Text(), r.Text())
			return
		default:
			return
		}
	}
	event.Peer.Send(cube.MessageChannel, reply.Bytes())
}
