package ops

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// What commands read of events is all public, so none of it takes a right.

// Get returns an event, or NotFound.
func (ts Tournaments) Get(ctx context.Context, id int64) (t *tournament.Tournament, err error) {
	err = ts.s.cfg.Store.Read(ctx, func(q store.Queries) error {
		t, err = q.Tournament(ctx, id)
		return err
	})
	return t, err
}

// Unfinished returns the events that are open or running, the earliest first.
func (ts Tournaments) Unfinished(ctx context.Context) ([]tournament.Summary, error) {
	list, err := ts.s.cfg.Store.Tournaments(ctx, tournament.Filter{States: []model.TournamentState{model.TournamentOpen, model.TournamentRunning}})
	slices.Reverse(list)
	return list, err
}

// UnfinishedOf returns those of them that an account has entered or is invited to.
func (ts Tournaments) UnfinishedOf(ctx context.Context, accountID int64) (list []*tournament.Tournament, err error) {
	all, err := ts.s.cfg.Store.Participations(ctx, model.PlayerOf(accountID))
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Backward(all) {
		listed := len(list) > 0 && list[len(list)-1].ID == p.TournamentID
		if listed || p.State != model.TournamentOpen && p.State != model.TournamentRunning {
			continue
		}
		t, err := ts.Get(ctx, p.TournamentID)
		if err != nil {
			return nil, err
		}
		list = append(list, t)
	}
	return list, nil
}

// GamesOf returns where a match is attached, and whether it counts there.
func (ts Tournaments) GamesOf(ctx context.Context, matchID int64) ([]store.TournamentGame, error) {
	return ts.s.cfg.Store.TournamentGames(ctx, matchID)
}

// Now returns the time that vetoes and check-ins go by.
func (ts Tournaments) Now() time.Time { return ts.s.cfg.Now() }
