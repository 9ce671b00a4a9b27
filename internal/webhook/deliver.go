package webhook

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// The pause after a failure doubles from firstPause up to longestPause.
	firstPause   = 2 * time.Second
	longestPause = 10 * time.Minute
	// longestWait bounds what a receiver can ask for.
	longestWait = 6 * time.Hour
	// refusals is the number of failures after which a message that is refused makes way for the next.
	refusals = 8
	// saveTimeout bounds the storing of an outcome.
	saveTimeout = 3 * time.Second
)

// drain sends a webhook its notices until none is left, or it has to wait.
func (s *Sender) drain(ctx context.Context, id int64) {
	for ctx.Err() == nil && s.lease.lasts(requestTimeout+saveTimeout) {
		more, err := s.sendNext(ctx, id)
		if err != nil && ctx.Err() == nil {
			s.cfg.Logger.WarnContext(ctx, "cannot work through a webhook's outbox", "error", err)
			// A notice whose delivery could not be stored is sent again, so that must not happen at every round.
			_ = retry.Sleep(ctx, leaseTime)
		}
		if err != nil || !more {
			return
		}
	}
}

// sendNext deals with a webhook's oldest notice, and reports whether the next may follow at once.
func (s *Sender) sendNext(ctx context.Context, id int64) (more bool, err error) {
	w, exists, err := webhookByID(ctx, s.cfg.Store.Queries, id)
	if !exists {
		return false, err
	}
	n, err := s.cfg.Store.NextNotice(ctx, id)
	switch now := s.cfg.Now(); {
	case model.CodeOf(err) == model.NotFound:
		return false, nil
	case err != nil && n.ID == 0:
		return false, err
	case err != nil, now.Sub(n.QueuedAt) > model.NoticeLife:
		return true, s.cfg.Store.Write(ctx, func(tx *store.Tx) error { return tx.DropNotices(ctx, id, n.ID) })
	case w.Stopped, now.Before(w.NextAttempt) && w.NextAttempt.Sub(now) <= longestWait+time.Second:
		return false, nil
	}
	keys, err := s.cfg.Store.WebhookKeys(ctx, id)
	if exists, err := model.Exists(err); !exists {
		return false, err
	}

	// A request that is cut off at shutdown may have arrived, and would be sent twice.
	ctx = context.WithoutCancel(ctx)
	result := s.poster.post(ctx, w.Format, keys, message{n, s.cfg.PortalURL(), s.cfg.Now()})
	switch {
	case result.failure != "" && result.failure != w.LastError, result.failure != "" && w.Failures == 0:
		s.cfg.Logger.WarnContext(ctx, "a webhook failed", "webhook", w.Label, "error", result.failure)
	case result.failure == "" && w.Failures > 0:
		s.cfg.Logger.InfoContext(ctx, "a webhook works again", "webhook", w.Label)
	}
	return result.failure == "", s.save(ctx, id, n.ID, result)
}

// webhookByID reports false for a webhook that has been removed.
func webhookByID(ctx context.Context, q store.Queries, id int64) (_ model.Webhook, exists bool, _ error) {
	all, err := q.Webhooks(ctx)
	at := slices.IndexFunc(all, func(w model.Webhook) bool { return w.ID == id })
	if err != nil || at < 0 {
		return model.Webhook{}, false, err
	}
	return all[at], true, nil
}

// save stores how an attempt went. It reads the webhook afresh, since an admin may have reset it meanwhile.
func (s *Sender) save(ctx context.Context, id, noticeID int64, result outcome) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return s.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		w, exists, err := webhookByID(ctx, tx.Queries, id)
		if !exists {
			return err
		}
		state := result.after(w.WebhookState, s.cfg.Now())
		switch {
		case result.failure == "":
			err = tx.DeleteNotice(ctx, noticeID)
		case result.refused && state.Failures >= refusals:
			state.Failures, state.NextAttempt, err = 0, time.Time{}, tx.DropNotices(ctx, id, noticeID)
		}
		if err != nil {
			return err
		}
		return tx.SaveWebhookState(ctx, id, state)
	})
}

// An outcome is how one attempt went.
type outcome struct {
	// failure is empty if the message has arrived.
	failure string
	// refused is set if the fault may be this message's own, and gone if the receiver will never take another.
	refused, gone bool
	// wait is how long the receiver wants to be left alone.
	wait time.Duration
}

// after returns a webhook's state after the attempt.
func (o outcome) after(state model.WebhookState, now time.Time) model.WebhookState {
	wait := min(o.wait, longestWait)
	if o.failure == "" {
		state.Failures, state.DeliveredAt = 0, now
	} else {
		if wait == 0 {
			wait = min(firstPause<<min(state.Failures, 16), longestPause)
		}
		state.Failures, state.Stopped, state.LastError, state.FailedAt = state.Failures+1, o.gone, o.failure, now
	}
	if state.NextAttempt = (time.Time{}); wait > 0 {
		state.NextAttempt = now.Add(wait + time.Second - 1).Truncate(time.Second) // up, as it is stored in whole seconds
	}
	return state
}
