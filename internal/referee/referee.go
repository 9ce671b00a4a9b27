// Package referee counts stored matches for the events that they were played in, and tells their players so.
//
// It works in the transaction that stores a match. So a game is counted exactly once, on whichever node it
// arrives, and shows in its bracket as soon as the match is there.
package referee

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// A Referee follows the running events of one database.
type Referee struct {
	store *store.Store
	log   *slog.Logger

	// events are the running ones as they were last read, oldest first.
	events atomic.Pointer[[]*event]
	// noticed has the ids of recent matches between two entrants of a pairing, each at its remainder. It spares
	// [Referee.Result] a query for all others, and is only a hint: a transaction that set one may have failed.
	noticed [4096]atomic.Int64
}

// New returns a referee. It does nothing until [Referee.Count] is one of the hooks of package stats.
func New(st *store.Store, log *slog.Logger) *Referee {
	r := &Referee{store: st, log: log}
	r.events.Store(new([]*event))
	return r
}

func (r *Referee) notice(matchID int64) *atomic.Int64 {
	return &r.noticed[matchID%int64(len(r.noticed))]
}

// Count attaches each of the matches to the pairing that it is a game of, if any. Of two events that a match fits,
// the older gets it. Unless a match does fit, that takes one query.
func (r *Referee) Count(ctx context.Context, tx *store.Tx, matches []model.JudgedMatch) error {
	events, err := r.running(ctx, tx.Queries)
	if err != nil {
		return err
	}
	for i := range matches {
		m := &matches[i]
		c, found := callAmong(events, m)
		if !found {
			continue
		}
		if r.notice(m.ID).Store(m.ID); c.objection == nil {
			if err := r.attach(ctx, tx, c.event.ID, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// errNotCounted ends a change that has written nothing.
var errNotCounted = errors.New("the match does not count for the event")

// attach makes the call again, since an earlier match of the same transaction may have changed the event.
func (r *Referee) attach(ctx context.Context, tx *store.Tx, eventID int64, m *model.JudgedMatch) error {
	_, err := tx.ChangeTournament(ctx, eventID, m.ReceivedAt, store.ByTheMaster, func(change *tournament.Change) error {
		c, found := newEvent(change.Tournament).call(m)
		if !found || c.objection != nil || change.State != model.TournamentRunning {
			return errNotCounted
		}
		if err := change.Attach(c.game); err != nil {
			r.log.WarnContext(ctx, "an event cannot take its game", "event", eventID, "match", m.ID, "error", err)
			return errNotCounted
		}
		return nil
	})
	if errors.Is(err, errNotCounted) {
		return nil
	}
	return err
}
