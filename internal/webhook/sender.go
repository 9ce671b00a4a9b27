// Package webhook sends the notices in the outbox to the receivers that admins have set.
//
// Every node runs a [Sender], and the one that holds the lease does the work. Each webhook gets its
// notices in order and at least once. A webhook's address and secret are keys: no error or log line
// from here holds any part of either, nor anything that a receiver wrote.
package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// roundEvery is how often a node looks for webhooks with something to send.
const roundEvery = 500 * time.Millisecond

// A Feed returns the notices of some of the matches after an id, and the id to go on from.
// Matches reach the outbox by feeds, so that storing one costs nothing more.
type Feed func(ctx context.Context, after int64) (notices []model.Notice, last int64, err error)

// Config is what a [Sender] needs.
type Config struct {
	Store  *store.Store
	Logger *slog.Logger
	// Results tells of single matches, and Series of the series and wars that are over.
	Results, Series Feed
	// PortalURL returns the origin of links, or "" if this node cannot know it.
	PortalURL func() string
	// AllowPrivate lets a webhook be on this machine or in a private network.
	AllowPrivate bool
	Now          func() time.Time
}

// Sender works through the outbox. Several may share one database.
type Sender struct {
	cfg    Config
	lease  *lease
	poster *poster

	// busy holds the ids of the webhooks that are being sent to, each by a goroutine of its own in
	// senders, so that a slow receiver holds up no other.
	busy    sync.Map
	senders sync.WaitGroup
}

// New returns a sender.
func New(cfg Config) *Sender {
	return &Sender{cfg: cfg, lease: &lease{store: cfg.Store, holder: rand.Text(), now: cfg.Now}, poster: newPoster(cfg.AllowPrivate)}
}

// Run sends until ctx ends. It then finishes the requests in flight, and leaves the lease to another node.
func (s *Sender) Run(ctx context.Context) error {
	outage := retry.Outage{Logger: s.cfg.Logger, Began: "cannot work on webhooks, will keep trying", Ended: "working on webhooks again"}
	retry.Every(ctx, roundEvery, outage, s.round)
	s.senders.Wait()
	s.lease.release(ctx)
	return nil
}

// round fills the outbox from the feeds, and starts sending to each webhook that is due.
func (s *Sender) round(ctx context.Context) error {
	webhooks, err := s.cfg.Store.Webhooks(ctx)
	if webhooks = slices.DeleteFunc(webhooks, func(w model.Webhook) bool { return w.Stopped && w.Waiting == 0 }); err != nil || len(webhooks) == 0 {
		return err
	}
	if held, err := s.lease.keep(ctx); !held {
		return err
	}
	var errs []error
	for _, w := range webhooks {
		queued, err := s.follow(ctx, w)
		errs = append(errs, err)
		if !queued && w.Waiting == 0 {
			continue
		}
		if _, busy := s.busy.LoadOrStore(w.ID, true); !busy {
			s.senders.Go(func() {
				defer s.busy.Delete(w.ID)
				s.drain(ctx, w.ID)
			})
		}
	}
	return errors.Join(errs...)
}

// follow queues what the feeds have for a webhook, and reports whether that was anything.
func (s *Sender) follow(ctx context.Context, w model.Webhook) (queued bool, err error) {
	var results, series []model.Notice
	afterMatch, afterSeries := w.AfterMatch, w.AfterSeries
	if w.WantsMatches() {
		if results, afterMatch, err = s.cfg.Results(ctx, afterMatch); err != nil {
			return false, err
		}
	}
	if w.WantsSeries() {
		if series, afterSeries, err = s.cfg.Series(ctx, afterSeries); err != nil {
			return false, err
		}
	}
	if afterMatch == w.AfterMatch && afterSeries == w.AfterSeries {
		return false, nil
	}
	if w.Wants(model.TopicResults) {
		for i := range results {
			results[i].Topic = model.TopicResults // The games of wars are results too, and are sent once.
		}
	}
	wanted := slices.DeleteFunc(slices.Concat(results, series), func(n model.Notice) bool { return !w.Wants(n.Topic) })
	return len(wanted) > 0, s.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		if advanced, err := tx.AdvanceWebhook(ctx, w, afterMatch, afterSeries); !advanced || err != nil {
			return err
		}
		return tx.QueueNotices(ctx, w.ID, wanted...)
	})
}
