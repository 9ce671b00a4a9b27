package app

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"
)

func TestARoleThatFailsStartsAgainAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(&settings{}, nil, &console{log: slog.New(slog.DiscardHandler)})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var steady stopLog
		setUps := 0
		err := errors.Join(
			n.addRole(ctx, roleMaster, func(n *node, _ context.Context) error {
				n.tasks = append(n.tasks, steady.task(roleMaster, 0))
				return nil
			}),
			n.addRole(ctx, rolePortal, func(n *node, _ context.Context) error {
				if setUps++; setUps == 3 {
					return errors.New("the port is taken")
				}
				gauge(n, "set_ups", "How often the role was set up.", func() int { return setUps })
				n.addTask(rolePortal, func(ctx context.Context) error {
					switch setUps {
					case 1:
						return errors.New("broken")
					case 2:
						panic("broken")
					}
					<-ctx.Done()
					return nil
				})
				return nil
			}))
		start := time.Now()
		if err = errors.Join(err, n.run(ctx)); err != nil || setUps != 4 || len(steady) != 2 || time.Since(start) != time.Minute {
			t.Errorf("after %v and %d set-ups of the portal, the master saw %q (%v)", time.Since(start), setUps, steady, err)
		}
	})
}
