package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
)

// shutdownTimeout bounds the wait for work in flight. It is shorter than the
// time that the compose file and the systemd unit allow before they kill.
const shutdownTimeout = 25 * time.Second

// A task is a part of the node that runs until its context ends.
type task struct {
	name string
	run  func(context.Context) error
}

// runTasks starts tasks, and stops them when ctx ends or one of them fails.
// They stop one by one, last first, so that each can finish what it has in
// flight while those that it relies on are still at work.
func runTasks(ctx context.Context, tasks []task) error {
	type running struct {
		name string
		stop context.CancelFunc
		done chan error
	}
	ctx, fail := context.WithCancel(ctx)
	defer fail()

	started := make([]running, len(tasks))
	for i, t := range tasks {
		own, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		started[i] = running{t.name, stop, make(chan error, 1)}
		go func() {
			err := retry.Survive(own, t.run)
			if own.Err() == nil && err == nil {
				err = errors.New("stopped unasked")
			}
			started[i].done <- err
			fail()
		}()
	}
	<-ctx.Done()

	var errs []error
	deadline := time.After(shutdownTimeout)
	for _, r := range slices.Backward(started) {
		r.stop()
		select {
		case err := <-r.done:
			if err != nil && !errors.Is(err, context.Canceled) {
				errs = append(errs, fmt.Errorf("%s: %w", r.name, err))
			}
		case <-deadline:
			return errors.Join(append(errs, fmt.Errorf("%s: still busy after %v", r.name, shutdownTimeout))...)
		}
	}
	return errors.Join(errs...)
}
