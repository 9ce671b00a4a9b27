package retry_test

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
)

var errBusy, errBroken = errors.New("busy"), errors.New("broken")

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		began := time.Now()
		if err := retry.Sleep(ctx, time.Second); err != nil || time.Since(began) != time.Second {
			t.Errorf("a short sleep gave %v after %v", err, time.Since(began))
		}
		if err := retry.Sleep(ctx, time.Hour); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != 3*time.Second {
			t.Errorf("a long sleep gave %v after %v", err, time.Since(began))
		}
	})
}

func TestEveryLogsOnlyTheEdgesOfAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		outage := retry.Outage{Logger: slog.New(slog.NewTextHandler(&log, nil)), Began: "down", Ended: "up"}
		ctx, cancel := context.WithCancel(t.Context())
		outcomes, began := []error{nil, errBusy, errBroken, nil, nil, errBroken, nil}, time.Now()
		retry.Every(ctx, time.Second, outage, func(context.Context) (err error) {
			if len(outcomes) == 0 {
				cancel()
				return ctx.Err()
			}
			err, outcomes = outcomes[0], outcomes[1:]
			return err
		})
		got := regexp.MustCompile(`msg=.*`).FindAllString(log.String(), -1)
		if want := []string{"msg=down error=busy", "msg=up", "msg=down error=broken", "msg=up"}; !slices.Equal(got, want) {
			t.Errorf("logged %q, want %q", got, want)
		}
		if took := time.Since(began); took != 7*time.Second {
			t.Errorf("eight runs took %v", took)
		}
	})
}

func TestPolicy(t *testing.T) {
	policy := retry.Policy{Patience: time.Minute, MaxPause: time.Second, Retryable: func(err error) bool { return errors.Is(err, errBusy) }}
	for name, c := range map[string]struct {
		third          error
		timeout, takes time.Duration
	}{
		"succeeds":          {nil, time.Hour, 0},
		"fails for good":    {errBroken, time.Hour, 0},
		"patience runs out": {errBusy, time.Hour, time.Minute},
		"the context ends":  {errBusy, 10 * time.Second, 10 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.timeout)
			defer cancel()
			attempts, began := 0, time.Now()
			err := policy.Do(ctx, func() error {
				if attempts++; attempts < 3 {
					return errBusy
				}
				return c.third
			})
			if took := time.Since(began); !errors.Is(err, c.third) || took < c.takes || took > c.takes+2*time.Second {
				t.Errorf("%s: %v after %v and %d attempts", name, err, took, attempts)
			}
		})
	}
}
