// Package publiclog writes the public log. Entries that come with no change, such as joins and
// chat, are queued and committed in batches. A change commits together with its own entry.
package publiclog

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// flushEvery gathers the entries of many visitors into one commit.
	flushEvery = 250 * time.Millisecond
	// maxWaiting bounds the entries that wait in memory while the database is down.
	maxWaiting = 10_000
	// gapEvery spaces out the entries that count what was left out, or a flood would grow the log through them.
	gapEvery = time.Minute
	// lastFlush bounds the wait for the database at shutdown.
	lastFlush = 5 * time.Second
)

// queueRate bounds what all visitors together add to the log, however many addresses they have.
var queueRate = limit.Rate{Burst: 50_000, Every: 2 * time.Second}

// Writer keeps one node's entries in the order in which things happened. It is safe for concurrent use.
type Writer struct {
	store  *store.Store
	logger *slog.Logger
	// committing is a lock that a context can give up on. It keeps batches in order.
	committing chan struct{}

	mu      sync.Mutex
	budget  *rate.Limiter
	waiting []model.LogEntry
	leftOut int
	lastGap time.Time
}

// NewWriter returns a writer. Until [Writer.Run] is called, queued entries wait for a commit or a flush.
func NewWriter(st *store.Store, logger *slog.Logger) *Writer {
	return &Writer{store: st, logger: logger, budget: queueRate.Bucket(), committing: make(chan struct{}, 1)}
}

// Add queues an entry, whose time must be set, and reports whether the limits left room for it. It does not block.
func (w *Writer) Add(e model.LogEntry) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.waiting) >= maxWaiting || !w.budget.AllowN(e.At, 1) {
		w.leftOut++
		return false
	}
	if w.leftOut > 0 && e.At.Sub(w.lastGap) >= gapEvery {
		w.waiting = append(w.waiting, model.LogEntry{
			At: e.At, Event: model.EventEntriesLeftOut, Actor: model.ActorLobby, Params: []string{model.Plural(w.leftOut, "event")},
		})
		w.leftOut, w.lastGap = 0, e.At
	}
	w.waiting = append(w.waiting, e)
	return true
}

// Skip counts an entry that the caller has left out.
func (w *Writer) Skip() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.leftOut++
}

// Run writes queued entries until ctx ends, then writes what is left and returns nil.
func (w *Writer) Run(ctx context.Context) error {
	outage := retry.Outage{Logger: w.logger, Began: "cannot write the lobby's log; keeping its entries for later", Ended: "writing the lobby's log again"}
	retry.Every(ctx, flushEvery, outage, w.Flush)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastFlush)
	defer cancel()
	if err := w.Flush(ctx); err != nil {
		w.logger.Error("the lobby's last log entries are lost", "error", err)
	}
	return nil
}

// Flush writes the queued entries, if there are any. After an error they stay queued.
func (w *Writer) Flush(ctx context.Context) error { return w.Commit(ctx, nil) }

// Commit writes the queued entries and then makes a change, in one transaction.
// As with [store.Store.Write], change may run more than once.
func (w *Writer) Commit(ctx context.Context, change func(*store.Tx) error) error {
	select {
	case w.committing <- struct{}{}:
		defer func() { <-w.committing }()
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Message: "the database is busy, try again shortly", Cause: ctx.Err()}
	}
	w.mu.Lock()
	batch := slices.Clip(w.waiting)
	w.mu.Unlock()
	if len(batch) == 0 && change == nil {
		return nil
	}
	err := w.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Log(ctx, batch...); err != nil || change == nil {
			return err
		}
		return change(tx)
	})
	if err == nil {
		w.mu.Lock()
		w.waiting = slices.Clone(w.waiting[len(batch):])
		w.mu.Unlock()
	}
	return err
}
