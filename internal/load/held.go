package load

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/master/client"
)

// spareDescriptors is what either process needs besides the servers' sockets.
const spareDescriptors = 200

// Held registers many servers, each with a link and a login, waits, and counts
// those whose link is still up and still takes a login.
//
// The limit on open files caps the number of servers, and if it leaves no room
// for all their info ports, the last ones close theirs once they have joined.
// The result's title says so.
func Held(servers int) Scenario {
	return Scenario{fmt.Sprint("held-", servers), func(ctx context.Context, s *session) ([]Result, error) {
		limit, err := descriptorLimit()
		if err != nil {
			return nil, err
		}
		sockets := max(limit-spareDescriptors, 0)
		f := make(fleet, min(servers, sockets))
		defer f.close()
		infoPorts := sockets - len(f)
		title := fmt.Sprintf("servers held, of %d", len(f))
		if infoPorts < len(f) {
			title += fmt.Sprintf(" (%d silent)", len(f)-infoPorts)
		}
		return s.watch(ctx, []work{{name: title, unit: AtOnce}}, func(tallies []tally) {
			s.hold(ctx, f, infoPorts, &tallies[0])
		})
	}}
}

func (s *session) hold(ctx context.Context, f fleet, infoPorts int, t *tally) {
	failures := make([]error, len(f))
	var group errgroup.Group
	group.SetLimit(joining)
	// A full master may leave the rest waiting, so stop at its first refusal.
	admitting, full := context.WithCancelCause(ctx)
	defer full(nil)
	for i := range f {
		if failures[i] = context.Cause(admitting); failures[i] != nil {
			continue
		}
		group.Go(func() error {
			if f[i], failures[i] = s.join(ctx, i, 1); failures[i] != nil {
				full(failures[i])
			} else if i >= infoPorts {
				f[i].closeInfoPort()
			}
			return nil
		})
	}
	_ = group.Wait()

	select {
	case <-time.After(s.duration):
	case <-ctx.Done():
	}
	for i, m := range f {
		group.Go(func() error {
			t.count(ctx, func(ctx context.Context) []error {
				if failures[i] != nil {
					return failures[i : i+1]
				}
				return []error{m.stillHeld(ctx, i)}
			})
			return nil
		})
	}
	_ = group.Wait()
}

func (m member) stillHeld(ctx context.Context, account int) error {
	_, err := login(ctx, m.Client, account)
	select {
	case <-m.players[0].Lost():
		return client.ErrLinkLost
	default:
		return err
	}
}
