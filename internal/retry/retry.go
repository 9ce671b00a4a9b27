// Package retry holds the loops that wait and try again. Each ends when its context does.
package retry

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime/debug"
	"time"
)

// Sleep waits for d. If ctx ends first, or has ended already, it returns ctx's error.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Outage logs when a repeated task starts to fail and when it works again, and nothing in between.
// It is for one goroutine.
type Outage struct {
	Logger *slog.Logger
	// Began is logged as a warning with the first error, and Ended once the task works again.
	Began, Ended string

	failing bool
}

// Note takes the outcome of one run of the task. Outcomes after the end of ctx are ignored.
func (o *Outage) Note(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil:
		return
	case err != nil && !o.failing:
		o.Logger.WarnContext(ctx, o.Began, "error", err)
	case err == nil && o.failing:
		o.Logger.InfoContext(ctx, o.Ended)
	}
	o.failing = err != nil
}

// Every runs task at once and again after each pause, until ctx ends. A panic costs one run.
func Every(ctx context.Context, pause time.Duration, outage Outage, task func(context.Context) error) {
	for err := ctx.Err(); err == nil; err = Sleep(ctx, pause) {
		outage.Note(ctx, Survive(ctx, task))
	}
}

// Survive runs task, and turns its panic into an error that holds the stack.
func Survive(ctx context.Context, task func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return task(ctx)
}

// Policy says how long, how often and after which errors [Policy.Do] tries again.
type Policy struct {
	// Patience is the time after which no new attempt begins.
	Patience time.Duration
	// MaxPause bounds the pause between attempts. Pauses are random, so that rivals do not meet again.
	MaxPause time.Duration
	// Retryable reports whether an attempt that failed with err is worth repeating.
	Retryable func(err error) bool
}

// Do runs attempt until it succeeds, its error is not retryable, patience runs out or ctx ends.
// It returns the error of the last attempt.
func (p Policy) Do(ctx context.Context, attempt func() error) error {
	giveUp := time.Now().Add(p.Patience)
	for {
		err := attempt()
		if err == nil || !p.Retryable(err) || Sleep(ctx, rand.N(p.MaxPause+1)) != nil || time.Now().After(giveUp) {
			return err
		}
	}
}
