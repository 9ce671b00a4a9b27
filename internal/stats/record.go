package stats

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// maxQueued bounds the reports that wait for a commit, and maxGroupRows the rows that share one.
	maxQueued    = 8192
	maxGroupRows = 4096
	// commitTimeout gives up on a database that hangs.
	commitTimeout = 10 * time.Second
)

var (
	errBusy    = model.Errorf(model.Unavailable, "the database is not taking reports, try again shortly")
	errUnsure  = model.Errorf(model.Unavailable, "the database stopped answering, and may or may not have stored this")
	errStopped = model.Errorf(model.Unavailable, "the master is shutting down")
)

// request is a match on its way to a commit.
type request struct {
	match *model.Match
	// decided is set by whichever comes first: the transaction that takes the match, or the
	// caller who gives up on it. So a caller is told that nothing was stored only if that is so.
	decided atomic.Bool
	// done is closed once id and err are set.
	done chan struct{}
	id   int64
	err  error
}

// Record stores a report, and returns its match's id once that is durable. A report that was
// stored in the last five minutes is not stored again, and gets the same id. ctx bounds the wait
// for a transaction, and one that has begun is given ten seconds more.
func (s *Service) Record(ctx context.Context, report model.Report) (matchID int64, err error) {
	m, err := prepare(report, time.Now())
	if err != nil {
		return 0, err
	}
	return s.submit(ctx, m)
}

// Observe stores a finished game that no report covers, as an unverified match. It does nothing
// for a game without players, or one that is stored already.
func (s *Service) Observe(ctx context.Context, serverID int64, board *model.Scoreboard) error {
	m, err := prepareObserved(serverID, board, time.Now())
	if m != nil {
		_, err = s.submit(ctx, m)
	}
	return err
}

func (s *Service) submit(ctx context.Context, m *model.Match) (int64, error) {
	r := &request{match: m, done: make(chan struct{})}
	select {
	case s.queue <- r:
	default:
		return 0, errBusy
	}
	refusal := errBusy
	select {
	case <-r.done:
	case <-ctx.Done():
	case <-s.stopped:
		refusal = errStopped
	}
	select {
	case <-r.done:
	default:
		if r.decided.CompareAndSwap(false, true) {
			return 0, refusal
		}
		// No context interrupts a COMMIT that has been sent.
		select {
		case <-r.done:
		case <-time.After(commitTimeout):
			return 0, errUnsure
		}
	}
	return r.id, r.err
}

// commitQueue commits in groups: whatever arrives during one commit shares the next.
func (s *Service) commitQueue(ctx context.Context) {
	for {
		var group []*request
		select {
		case r := <-s.queue:
			group = append(group, r)
		case <-ctx.Done():
			if len(s.queue) == 0 {
				return
			}
		}
		for rows := 0; rows < maxGroupRows && len(s.queue) > 0; {
			r := <-s.queue
			group, rows = append(group, r), rows+len(r.match.Players)
		}
		if group = slices.DeleteFunc(group, func(r *request) bool { return r.decided.Load() }); len(group) > 0 {
			s.commit(context.WithoutCancel(ctx), group)
		}
	}
}

func (s *Service) commit(ctx context.Context, group []*request) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()

	var matches, fresh []*model.Match
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if matches == nil {
			group = slices.DeleteFunc(group, func(r *request) bool { return r.decided.Swap(true) })
			matches = make([]*model.Match, len(group))
			for i, r := range group {
				matches[i] = r.match
			}
		}
		if fresh, err = insert(ctx, tx, matches); err != nil {
			return err
		}
		state, err := tx.Tally(ctx)
		if err != nil {
			return err
		}
		return tally(ctx, tx, state.Shelf, fresh)
	})
	if err != nil {
		s.log.ErrorContext(ctx, "reports were not stored", "reports", len(group), "error", err)
	} else {
		s.commits.Add(1)
		s.matches.Add(int64(len(fresh)))
		for _, m := range fresh {
			s.rows.Add(int64(len(m.Players)))
		}
	}
	for _, r := range group {
		if r.err = err; err == nil {
			r.id = r.match.ID
		}
		close(r.done)
	}
}
