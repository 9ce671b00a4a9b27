package webhook

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// leaseTime is how long the other nodes wait for a sender that has died.
	leaseTime = 30 * time.Second
	// renewAfter leaves every request time to end within the lease, with some to spare for clocks that differ.
	renewAfter = 10 * time.Second
)

// A lease is one node's claim to be the sender.
type lease struct {
	store  *store.Store
	holder string
	now    func() time.Time
	// endsAt is in Unix seconds, and 0 if this node has never held the lease.
	endsAt atomic.Int64
}

// lasts reports whether this node holds the lease for at least d more.
func (l *lease) lasts(d time.Duration) bool {
	left := time.Unix(l.endsAt.Load(), 0).Sub(l.now())
	return left >= d && left <= leaseTime
}

// keep takes or renews the lease if it can, and reports whether this node holds it.
func (l *lease) keep(ctx context.Context) (held bool, err error) {
	if l.lasts(leaseTime - renewAfter) {
		return true, nil
	}
	if free, err := l.free(ctx, l.store.Queries); !free {
		return false, err
	}
	ends := l.now().Add(leaseTime)
	err = l.store.Write(ctx, func(tx *store.Tx) (err error) {
		if held, err = l.free(ctx, tx.Queries); !held {
			return err
		}
		return tx.SaveWebhookLease(ctx, store.WebhookLease{Holder: l.holder, EndsAt: ends})
	})
	if err != nil || !held {
		return false, err
	}
	l.endsAt.Store(ends.Unix())
	return true, nil
}

// free reports whether no other node holds the lease. An end far ahead is from a wrong clock, and holds nothing up.
func (l *lease) free(ctx context.Context, q store.Queries) (bool, error) {
	stored, err := q.WebhookLease(ctx)
	left := stored.EndsAt.Sub(l.now())
	return err == nil && (stored.Holder == l.holder || left <= 0 || left > 2*leaseTime), err
}

// release gives the lease up, even though ctx has ended. If that fails, it runs out by itself.
func (l *lease) release(ctx context.Context) {
	if !l.lasts(0) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	_ = l.store.Write(ctx, func(tx *store.Tx) error {
		if own, err := l.free(ctx, tx.Queries); !own {
			return err
		}
		return tx.SaveWebhookLease(ctx, store.WebhookLease{EndsAt: l.now()})
	})
}
