package stats

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// maxQueued bounds the reports that wait for a commit, and maxGroupRows the rows that share one.
	maxQueued    = 8192
	maxGroupRows = 4096
	// commitTimeout gives up on a database that hangs.
	commitTimeout = 10 * time.Second
)

// ErrUnsure means that a commit was sent and not answered. Adding the same game again is safe.
var ErrUnsure = model.Errorf(model.Unavailable, "the database stopped answering, and may or may not have stored this")

var (
	errBusy    = model.Errorf(model.Unavailable, "the database is not taking reports, try again shortly")
	errStopped = model.Errorf(model.Unavailable, "the master is shutting down")
)

// request is a match on its way to a commit.
type request struct {
	// match belongs to the transaction that takes it, until done.
	match model.JudgedMatch
	// state leaves waiting by whichever comes first: the transaction that takes the match, or the
	// caller who gives up on it. So a caller is told that nothing was stored only if that is so.
	state atomic.Int32
	// done is closed once err is set.
	done chan struct{}
	err  error
}

// The states of a request.
const (
	waiting = iota
	taken
	givenUp
)

// take reports whether the request's caller still wants it stored, and from then on holds the caller to that.
func (r *request) take() bool {
	return r.state.CompareAndSwap(waiting, taken) || r.state.Load() == taken
}

// submit returns a match once it is durable. It has no verdict if it was stored before, or was left for later to enter.
func (s *Service) submit(ctx context.Context, m *model.Match) (model.JudgedMatch, error) {
	r := &request{match: model.JudgedMatch{Match: m}, done: make(chan struct{})}
	select {
	case s.queue <- r:
	default:
		return model.JudgedMatch{}, errBusy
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
		if r.state.CompareAndSwap(waiting, givenUp) {
			return model.JudgedMatch{}, refusal
		}
		// No context interrupts a COMMIT that has been sent.
		select {
		case <-r.done:
		case <-time.After(commitTimeout):
			return model.JudgedMatch{}, ErrUnsure
		}
	}
	return r.match, r.err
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
		if group = slices.DeleteFunc(group, func(r *request) bool { return r.state.Load() == givenUp }); len(group) > 0 {
			s.commit(context.WithoutCancel(ctx), group)
		}
	}
}
