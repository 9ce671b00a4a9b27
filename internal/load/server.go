package load

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

// Server is a simulated game server: a link to a master, and an info port. It
// shows a password, so a Sauerworld master sends it no canary, and lists it
// after its first login.
type Server struct {
	*client.Client
	config client.Config
	info   *mastertest.Server
	stop   context.CancelFunc
	linked sync.WaitGroup
}

// StartServer starts a server with the given game address, and returns when the
// master has accepted its registration.
func StartServer(ctx context.Context, master, game netip.AddrPort) (*Server, error) {
	return startServer(ctx, master, game, nil)
}

// startServer is [StartServer] for a server that may have a key.
func startServer(ctx context.Context, master, game netip.AddrPort, key *auth.PrivateKey) (*Server, error) {
	if !isLocal(master) || !isLocal(game) {
		return nil, ErrNotLoopback
	}
	info, err := mastertest.ListenInfo(game)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: game.Addr().AsSlice()}}
	s := &Server{
		config: client.Config{Addr: master.String(), Port: game.Port(), Key: key, Dial: dialer.DialContext},
		info:   info,
		stop:   func() {},
	}
	if err := s.Link(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("registering %v: %w", game, err)
	}
	return s, nil
}

// Link drops the link, if there is one, and returns when the master has accepted a registration on a new one.
func (s *Server) Link(ctx context.Context) error {
	s.unlink()
	s.Client = client.New(s.config)
	var running context.Context
	running, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.linked.Go(func() { _ = s.Run(running) })

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.Registered(ctx)
}

func (s *Server) unlink() {
	s.stop()
	s.linked.Wait()
}

// Close drops the link and closes the info port.
func (s *Server) Close() {
	s.closeInfoPort()
	s.unlink()
}

func (s *Server) closeInfoPort() { _ = s.info.Close() }

// Play shows a match's final scoreboard on the info port, and reports the
// match. In a team mode the players are on alternate sides.
func (s *Server) Play(ctx context.Context, match client.Match) []error {
	board := mastertest.Locked()
	board.Mode, board.Map, board.Clients = model.Mode(match.Mode), match.Map, len(match.Players)
	if board.Mode.Teams() {
		board.Teams = []model.Team{{Name: "good"}, {Name: "evil"}}
	}
	for i, p := range match.Players {
		line := model.BoardPlayer{
			Nick: p.Login.Name(), Team: "good", Frags: p.Frags, Deaths: p.Deaths, Flags: p.Flags,
			Accuracy: model.Score(p.Score).Percent(),
		}
		if board.Teams != nil {
			team := &board.Teams[i%2]
			line.Team = team.Name
			team.Score += p.Frags
		}
		board.Players = append(board.Players, line)
	}
	s.info.Show(board)
	return s.Report(ctx, match)
}
