package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// LiveVersion stays the same for as long as the live parts of a page do, and for a minute at most.
type LiveVersion struct {
	revision, readAt int64
	generation       store.Generation
	matches          int
}

// LiveVersion returns the version of a server's page, or with the id 0 of the front page. It is
// far cheaper than the page.
func (l *League) LiveVersion(ctx context.Context, serverID int64) (LiveVersion, error) {
	s, err := l.current(ctx)
	if err != nil {
		return LiveVersion{}, err
	}
	version := LiveVersion{revision: s.revision, readAt: s.readAt.Unix(), generation: s.generation}
	if serverID == 0 {
		return version, nil
	}
	server, err := s.server(serverID)
	if err != nil {
		return LiveVersion{}, err
	}
	version.revision, version.matches = server.Revision, len(s.index.ofServer.at(serverID))
	return version, nil
}

// named returns a server whose scoreboard has today's names for its accounts. One that is gone becomes a guest.
func (r *reading) named(s *model.Server) model.Server {
	if s.Live == nil || s.Live.Outlook == nil {
		return *s
	}
	server, board, outlook := *s, *s.Live, *s.Live.Outlook
	server.Live, board.Outlook, board.Players = &board, &outlook, slices.Clone(board.Players)
	for i := range board.Players {
		login := &board.Players[i].Login
		if login.Name = r.nameOf(model.Competitor{ID: login.AccountID}); login.Name == "" {
			*login = model.Login{}
		}
	}
	if outlook.Odds != nil && outlook.Ladder.Duel() {
		odds := *outlook.Odds
		for i, id := range odds.Accounts {
			odds.Names[i] = r.nameOf(model.Competitor{ID: id})
		}
		if outlook.Odds = &odds; slices.Contains(odds.Names[:], "") {
			outlook.Odds = nil
		}
	}
	return server
}
