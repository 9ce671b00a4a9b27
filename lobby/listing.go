package lobby

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// relistAfter is the pause after a failure to record the lobby.
const relistAfter = 5 * time.Second

// stayListed keeps the lobby's row in the database fresh, which is how it gets
// into the list of every master that shares that database.
func (s *Server) stayListed(ctx context.Context) {
	outage := retry.Outage{Logger: s.cfg.Logger, Began: "cannot list the lobby; will keep trying", Ended: "the lobby is listed again"}
	for pause := time.Duration(0); retry.Sleep(ctx, pause) == nil; {
		err := s.recordSelf(ctx)
		outage.Note(ctx, err)
		if pause = store.LobbyBeat; err != nil {
			pause = relistAfter
		}
	}
}

func (s *Server) recordSelf(ctx context.Context) error {
	addr, err := s.cfg.Locate(ctx)
	if err != nil {
		return fmt.Errorf("find the lobby's address: %w", err)
	}
	return s.cfg.Store.Write(ctx, func(tx *store.Tx) error { return tx.RecordLobby(ctx, addr, description, s.now()) })
}

// answerBrowsers serves the info port until it is closed. Anyone can forge a
// request, so the reply is the short one, which names no visitor, and it is
// rationed by address.
func (s *Server) answerBrowsers() {
	askers := limit.NewAddrLimiter(infoRate, s.cfg.Trust)
	board := model.Scoreboard{Description: description, Mode: gameMode, MasterMode: masterMode, MaxClients: maxVisitors}
	request := make([]byte, info.MaxRequest+1)
	for {
		n, from, err := s.cfg.Info.ReadFromUDPAddrPort(request)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		board.Clients = int(s.count.visitors.Load())
		if reply := info.PlainReply(request[:n], &board); err == nil && reply != nil && askers.Allow(from.Addr(), s.now()) {
			_, _ = s.cfg.Info.WriteToUDPAddrPort(reply, from) // the browser asks again
		}
	}
}
