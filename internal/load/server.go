package load

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/client"
)

// Server is a simulated game server: a link to a master, and an info port. It
// shows a password, so a Sauerworld master sends it no canary, and lists it
// after its first login.
type Server struct {
	*client.Client
	info  *net.UDPConn
	board atomic.Pointer[model.Scoreboard]
	stop  context.CancelFunc
	tasks sync.WaitGroup
}

// StartServer starts a server with the given game address, and returns when the
// master has accepted its registration.
func StartServer(ctx context.Context, master, game netip.AddrPort) (*Server, error) {
	if !isLocal(master) || !isLocal(game) {
		return nil, ErrNotLoopback
	}
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(info.Port(game)))
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: game.Addr().AsSlice()}}
	s := &Server{
		Client: client.New(client.Config{Addr: master.String(), Port: game.Port(), Dial: dialer.DialContext}),
		info:   conn,
	}
	s.show(model.Scoreboard{Mode: model.ModeInsta, Map: "turbine", SecondsLeft: 600})
	var running context.Context
	running, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.tasks.Go(func() { _ = s.Run(running) })
	s.tasks.Go(s.answer)

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := s.Registered(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("registering %v: %w", game, err)
	}
	return s, nil
}

// Close drops the link and closes the info port.
func (s *Server) Close() {
	s.stop()
	s.closeInfoPort()
	s.tasks.Wait()
}

func (s *Server) closeInfoPort() { _ = s.info.Close() }

func (s *Server) show(board model.Scoreboard) {
	board.Description, board.MasterMode, board.MaxClients = "simulated", model.MasterPassword, 16
	board.Clients = len(board.Players)
	s.board.Store(&board)
}

func (s *Server) answer() {
	request := make([]byte, info.MaxRequest)
	for {
		n, asker, err := s.info.ReadFromUDPAddrPort(request)
		if err != nil {
			return
		}
		for _, reply := range info.Replies(request[:n], s.board.Load()) {
			_, _ = s.info.WriteToUDPAddrPort(reply, asker) // a lost reply is asked for again
		}
	}
}

// Play shows a match's final scoreboard on the info port, and reports the
// match. In a team mode the players are on alternate sides.
func (s *Server) Play(ctx context.Context, match client.Match) []error {
	board := model.Scoreboard{Mode: model.Mode(match.Mode), Map: match.Map}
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
	s.show(board)
	return s.Report(ctx, match)
}
