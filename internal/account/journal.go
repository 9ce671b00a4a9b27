package account

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// journalDelay gathers the entries of many visitors into one commit.
	journalDelay = 250 * time.Millisecond
	// maxJournal bounds the entries that wait in memory while the database is down.
	maxJournal = 10_000
	// gapEvery spaces out the entries that tell of entries left out, or a flood would grow the log through them.
	gapEvery = time.Minute
	// lastFlush bounds the wait for the database at shutdown.
	lastFlush = 5 * time.Second
)

// journalRate bounds what all visitors together add to the log, however many addresses they have.
var journalRate = limit.Rate{Burst: 50_000, Every: 2 * time.Second}

// journal writes the log entries that come with no change, such as joins and chat, in batches.
type journal struct {
	store  *store.Store
	logger *slog.Logger
	wake   chan struct{}
	// flushing keeps batches in order.
	flushing chan struct{}

	mu      sync.Mutex
	budget  *rate.Limiter
	waiting []model.LogEntry
	leftOut int
	lastGap time.Time
}

func newJournal(st *store.Store, logger *slog.Logger) *journal {
	return &journal{
		store: st, logger: logger, budget: journalRate.Bucket(),
		wake: make(chan struct{}, 1), flushing: make(chan struct{}, 1),
	}
}

// add queues an entry, unless the log is over its rate. It does not block.
func (j *journal) add(e model.LogEntry) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.waiting) >= maxJournal || !j.budget.AllowN(e.At, 1) {
		j.leftOut++
		return false
	}
	if j.leftOut > 0 && e.At.Sub(j.lastGap) >= gapEvery {
		j.waiting = append(j.waiting, model.LogEntry{
			At: e.At, Kind: model.LogVisit, Actor: "The lobby",
			Text: fmt.Sprintf("was over its limits, and left %s out of this log.", count(j.leftOut, "event")),
		})
		j.leftOut, j.lastGap = 0, e.At
	}
	j.waiting = append(j.waiting, e)
	j.signal()
	return true
}

// skip counts an entry that is left out.
func (j *journal) skip() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.leftOut++
}

func (j *journal) signal() {
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

func (j *journal) run(ctx context.Context) {
	for failing := false; j.wait(ctx); {
		err := j.flush(ctx)
		if err != nil {
			j.signal()
		}
		if err != nil && !failing && ctx.Err() == nil {
			j.logger.Warn("cannot write the lobby's log; keeping its entries for later", "error", err)
		}
		failing = err != nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastFlush)
	defer cancel()
	if err := j.flush(ctx); err != nil {
		j.logger.Error("the lobby's last log entries are lost", "error", err)
	}
}

// wait reports whether a batch is due before ctx ends.
func (j *journal) wait(ctx context.Context) bool {
	select {
	case <-j.wake:
	case <-ctx.Done():
		return false
	}
	select {
	case <-time.After(journalDelay):
		return true
	case <-ctx.Done():
		return false
	}
}

// flush writes the entries that wait. After an error they still do.
func (j *journal) flush(ctx context.Context) error {
	return j.write(ctx, nil)
}

// write commits the entries that wait and then a change, if there is one, in one transaction.
// That keeps the log in the order in which things happened.
func (j *journal) write(ctx context.Context, change func(*store.Tx) error) error {
	select {
	case j.flushing <- struct{}{}:
		defer func() { <-j.flushing }()
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Message: "the database is busy, try again shortly", Cause: ctx.Err()}
	}
	j.mu.Lock()
	batch := slices.Clip(j.waiting)
	j.mu.Unlock()
	if len(batch) == 0 && change == nil {
		return nil
	}
	err := j.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Log(ctx, batch...); err != nil || change == nil {
			return err
		}
		return change(tx)
	})
	if err == nil {
		j.mu.Lock()
		j.waiting = slices.Clone(j.waiting[len(batch):])
		j.mu.Unlock()
	}
	return err
}
