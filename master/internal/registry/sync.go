package registry

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// followEvery is how soon another node's or the shell's change shows here.
	followEvery = 500 * time.Millisecond
	// saveEvery batches live boards. A change of state is saved at once.
	saveEvery = time.Second
	// saveAtOnce keeps one transaction short, since reports wait behind it.
	saveAtOnce = 200

	databaseTimeout = 10 * time.Second
	lastSaveTimeout = 5 * time.Second

	// A master that has missed a few beats has its servers shared out among the others.
	beatEvery = 10 * time.Second
	beatLife  = 35 * time.Second
)

// Load reads what has changed in the database since the last call.
func (r *Registry) Load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	servers, revision, err := r.cfg.Store.ServersSince(ctx, r.revision)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.revision = revision
		for _, s := range servers {
			r.absorb(r.entry(s.Addr), s)
		}
	}
	r.recogniseStrays(time.Now())
	return err
}

func (r *Registry) saveSoon() {
	select {
	case r.saveNow <- struct{}{}:
	default:
	}
}

func (r *Registry) keepSaving(ctx context.Context) {
	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	trouble := outage{what: "save servers"}
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.saveNow:
		case <-ticker.C:
		}
		r.report(ctx, &trouble, r.save(ctx))
	}
}

// save writes the servers that have changed. Those that it cannot write stay marked.
func (r *Registry) save(ctx context.Context) error {
	r.mu.Lock()
	facts := make([]model.Server, 0, len(r.dirty))
	for e := range r.dirty {
		s := e.Server
		s.Ranked = r.cfg.Trust.Contains(s.Addr.Addr())
		facts = append(facts, s)
	}
	clear(r.dirty)
	defer close(r.saved)
	r.saved = make(chan struct{})
	r.mu.Unlock()

	// New servers go first, as their reports wait for an id, and get ids in order of arrival.
	slices.SortFunc(facts, func(a, b model.Server) int {
		if a.ID == 0 && b.ID == 0 {
			return a.RegisteredAt.Compare(b.RegisteredAt)
		}
		return int(a.ID - b.ID)
	})
	var err error
	for batch := range slices.Chunk(facts, saveAtOnce) {
		var changes []store.ServerChange
		if err == nil {
			changes, err = r.write(ctx, batch)
		}
		r.endWrite(batch, changes, err)
	}
	return err
}

func (r *Registry) write(ctx context.Context, facts []model.Server) (changes []store.ServerChange, err error) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	err = r.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if changes, err = tx.MergeServers(ctx, facts...); err != nil {
			return err
		}
		var entries []model.LogEntry
		for _, change := range changes {
			entries = appendLog(entries, change.Before, change.After)
		}
		if len(entries) == 0 {
			return nil
		}
		return tx.Log(ctx, entries...)
	})
	return changes, err
}

func (r *Registry) endWrite(facts []model.Server, changes []store.ServerChange, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range facts {
		if e := r.entry(facts[i].Addr); err != nil {
			r.dirty[e] = struct{}{}
		} else {
			r.absorb(e, changes[i].After)
		}
	}
}

// appendLog appends the public log's entries for a change. They are drawn from
// the stored rows, so that each is written once however many nodes saw it happen.
func appendLog(entries []model.LogEntry, before, after model.Server) []model.LogEntry {
	add := func(verb, why string) {
		server := fmt.Sprintf("server %d", after.ID)
		if after.Name != after.Addr.String() {
			server += " (" + account.Redact(after.Name) + ")"
		}
		entries = append(entries, model.LogEntry{Kind: model.LogServer, Actor: "The master", Text: verb + " " + server + why + "."})
	}
	if after.Ranked && !before.Ranked {
		add("ranked", ", which is at a trusted address")
	}
	switch state := after.State(); {
	case state == before.State():
	case state == model.ServerUnsafe:
		add("refused", ", which takes us for the official master")
	case after.Listed() == before.Listed():
	case state == model.ServerUnchecked:
		add("listed", " after a login, as the canary could not join")
	case state == model.ServerListed:
		add("listed", "")
	case state == model.ServerOffline:
		add("unlisted", ", which has gone silent")
	default:
		add("unlisted", ", which is no longer seen to use our auth")
	}
	return entries
}

// beat tells the other masters that this one runs, and learns which of them do.
func (r *Registry) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	var nodes []string
	err := r.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
		now := time.Now()
		nodes, err = tx.BeatMaster(ctx, r.cfg.Node, now, now.Add(-beatLife))
		return err
	})
	if err != nil {
		nodes = []string{r.cfg.Node} // What the others find out cannot reach us now.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.nodes, r.place = len(nodes), slices.Index(nodes, r.cfg.Node)
	return err
}

// keeps reports whether this node is the one that polls e. Every node must come to the same answer.
func (r *Registry) keeps(e *entry) bool {
	if r.nodes == 1 {
		return true
	}
	const mix = 0x9e3779b97f4a7c15 // Game ports tend to be all odd, or ten apart.
	ip := e.Addr.Addr().As16()
	hash := (binary.BigEndian.Uint64(ip[8:])<<16 | uint64(e.Addr.Port())) * mix >> 32
	return int(hash%uint64(r.nodes)) == r.place
}

// repeat calls step now and after each pause, until ctx ends.
func (r *Registry) repeat(ctx context.Context, pause time.Duration, what string, step func(context.Context) error) {
	for trouble := (outage{what: what}); ctx.Err() == nil; sleep(ctx, pause) {
		r.report(ctx, &trouble, step(ctx))
	}
}

// An outage is a task that keeps failing. Only its start and its end are logged.
type outage struct {
	what    string
	failing bool
}

func (r *Registry) report(ctx context.Context, o *outage, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil && !o.failing:
		r.cfg.Logger.Warn("the database is failing; the list goes on from memory", "task", o.what, "error", err)
	case err == nil && o.failing:
		r.cfg.Logger.Info("the database is back", "task", o.what)
	}
	o.failing = err != nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
