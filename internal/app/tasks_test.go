package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// stopLog makes tasks that take a while to finish, and notes when they are told to and when they have.
type stopLog []string

func (l *stopLog) task(name string, finishing time.Duration) task {
	return task{name, func(ctx context.Context) error {
		<-ctx.Done()
		*l = append(*l, name+" told")
		time.Sleep(finishing)
		*l = append(*l, name+" done")
		return ctx.Err()
	}}
}

func TestTasksStopLastFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		var log stopLog
		if err := runTasks(ctx, []task{log.task("stats", time.Second), log.task("master", time.Second)}); err != nil {
			t.Error(err)
		}
		if want := []string{"master told", "master done", "stats told", "stats done"}; !slices.Equal(log, want) {
			t.Errorf("got %q, want %q", log, want)
		}
	})
}

func TestATaskThatEndsStopsTheNode(t *testing.T) {
	for want, result := range map[string]error{"portal: broken": errors.New("broken"), "portal: stopped unasked": nil} {
		synctest.Test(t, func(t *testing.T) {
			var log stopLog
			err := runTasks(t.Context(), []task{log.task("master", 0), {"portal", func(context.Context) error { return result }}})
			if err == nil || err.Error() != want || !slices.Contains(log, "master done") {
				t.Errorf("got %v after %q, want %q after the master is done", err, log, want)
			}
		})
	}
}

func TestAStuckTaskCannotHoldUpTheExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		var log stopLog
		start := time.Now()
		err := runTasks(ctx, []task{log.task("master", time.Hour)})
		if err == nil || !strings.Contains(err.Error(), "master: still busy") || time.Since(start) != shutdownTimeout {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		time.Sleep(time.Hour)
	})
}
