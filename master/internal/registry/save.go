package registry

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// saveEvery batches live boards. A change of state is saved at once.
	saveEvery = time.Second
	// saveAtOnce keeps one transaction short, since reports wait behind it.
	saveAtOnce = 200
	// retireEvery is how often servers that have been silent for too long are looked for.
	retireEvery = time.Hour

	databaseTimeout = 10 * time.Second
	lastSaveTimeout = 5 * time.Second
)

func (r *Registry) saveSoon() {
	select {
	case r.saveNow <- struct{}{}:
	default:
	}
}

func (r *Registry) keepSaving(ctx context.Context) {
	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	for outage := r.outage("save servers"); ; {
		select {
		case <-ctx.Done():
			return
		case <-r.saveNow:
		case <-ticker.C:
		}
		outage.Note(ctx, r.save(ctx))
	}
}

func (r *Registry) outage(task string) retry.Outage {
	return retry.Outage{
		Logger: r.cfg.Logger.With("task", task),
		Began:  "the database is failing; the list goes on from memory", Ended: "the database is back",
	}
}

// save writes the links that have closed, then the claims, and then the facts of the addresses,
// which so reach the server that is there by then. What it cannot write stays for the next save.
func (r *Registry) save(ctx context.Context) error {
	r.mu.Lock()
	unlinked, links, entries := r.unlinked, slices.Collect(maps.Keys(r.claiming)), slices.Collect(maps.Keys(r.dirty))
	r.unlinked = nil
	clear(r.claiming)
	clear(r.dirty)
	// Servers get their ids in order of arrival, and of two addresses of one key the later stands.
	slices.SortFunc(links, func(a, b *Link) int { return a.since.Compare(b.since) })
	defer close(r.saved)
	r.saved = make(chan struct{})
	r.mu.Unlock()

	var err error
	unlinked, err = inBatches(ctx, err, unlinked, r.saveUnlinked)
	links, err = inBatches(ctx, err, links, r.saveClaims)
	entries, err = inBatches(ctx, err, entries, r.saveFacts)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.unlinked = append(r.unlinked, unlinked...)
	for _, l := range links {
		r.claiming[l] = struct{}{}
	}
	for _, e := range entries {
		r.learn(e, model.Server{})
	}
	return err
}

// inBatches saves items until that fails, or none if err is set already, and returns those that are left.
func inBatches[T any](ctx context.Context, err error, items []T, save func(context.Context, []T) error) ([]T, error) {
	for err == nil && len(items) > 0 {
		n := min(len(items), saveAtOnce)
		if err = save(ctx, items[:n]); err == nil {
			items = items[n:]
		}
	}
	return items, err
}

func (r *Registry) write(ctx context.Context, change func(context.Context, *store.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	return r.cfg.Store.Write(ctx, func(tx *store.Tx) error { return change(ctx, tx) })
}

// change writes to servers, logs what that did to each, and takes in the result. Then it calls done, under the same lock.
func (r *Registry) change(
	ctx context.Context, edit func(context.Context, *store.Tx) ([]store.ServerChange, error), log logWriter, done func(),
) error {
	var changes []store.ServerChange
	err := r.write(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		if changes, err = edit(ctx, tx); err != nil {
			return err
		}
		var entries []model.LogEntry
		for _, change := range changes {
			entries = log(entries, change.Before, change.After)
		}
		if len(entries) == 0 {
			return nil
		}
		return tx.Log(ctx, entries...)
	})
	if err != nil {
		return err
	}
	servers := make([]model.Server, 0, len(changes))
	for _, change := range changes {
		if change.After.ID != 0 {
			servers = append(servers, change.After)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.follow(servers)
	done()
	return nil
}

func (r *Registry) saveUnlinked(ctx context.Context, ids []int64) error {
	return r.write(ctx, func(ctx context.Context, tx *store.Tx) error {
		return tx.UnlinkServers(ctx, r.cfg.Node, ids, time.Now())
	})
}

func (r *Registry) saveClaims(ctx context.Context, links []*Link) error {
	claims, now := make([]model.ServerClaim, len(links)), time.Now()
	r.mu.Lock()
	for i, l := range links {
		claims[i] = r.claimOf(l, now)
	}
	r.mu.Unlock()

	var ids []int64
	return r.change(ctx, func(ctx context.Context, tx *store.Tx) (changes []store.ServerChange, err error) {
		ids, changes, err = tx.ClaimServers(ctx, claims...)
		return changes, err
	}, logIdentity, func() {
		for i, l := range links {
			r.bind(l, r.identities[ids[i]])
		}
		// A server may have moved on in the same batch, so that none was ever stored at its first address.
		for _, l := range links {
			if e := r.servers[l.claimed]; e != nil && e.holder == nil && l.closed && e.RegisteredAt.Equal(l.since) {
				r.forget(e)
			}
		}
	})
}

func (r *Registry) saveFacts(ctx context.Context, entries []*entry) error {
	facts := make([]model.Server, 0, len(entries))
	r.mu.Lock()
	for _, e := range entries {
		if !e.forgotten {
			facts = append(facts, e.Server)
		}
	}
	r.mu.Unlock()
	return r.change(ctx, func(ctx context.Context, tx *store.Tx) ([]store.ServerChange, error) {
		return tx.UpdateServers(ctx, facts...)
	}, logListing, func() {})
}

// retire unranks the servers without a key that have been silent for too long.
func (r *Registry) retire(ctx context.Context) error {
	return r.change(ctx, func(ctx context.Context, tx *store.Tx) ([]store.ServerChange, error) {
		return tx.RetireServers(ctx, time.Now())
	}, logIdentity, func() {})
}
