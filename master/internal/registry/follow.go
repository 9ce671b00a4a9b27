package registry

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// followEvery is how soon another node's or the shell's change shows here.
	followEvery = 500 * time.Millisecond
	// auditEvery is how soon a host's own edit in SQL does, which raises no revision.
	auditEvery = 30 * time.Second
)

// An identity is a stored server, as last read.
type identity struct {
	id, revision int64
	key          model.ServerKey
	addr         netip.AddrPort
	tenure       model.Tenure
	link         model.ServerLink
	ranked       bool
	// links are those on this node that speak for it.
	links []*Link
}

// linked reports whether any master has a link to s.
func (r *Registry) linked(s *identity) bool {
	return len(s.links) > 0 || s.link.Up() && s.link.Node != r.cfg.Node
}

// Load reads what has changed in the database since the last call.
func (r *Registry) Load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	servers, revision, err := r.cfg.Store.ServersSince(ctx, r.revision)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.revision = revision
		r.follow(servers)
	}
	r.recogniseStrays(time.Now())
	return err
}

// follow takes in stored servers. An address that one of them has left is dropped at the end, unless
// another has taken it.
func (r *Registry) follow(servers []model.Server) {
	var left []*entry
	for _, s := range servers {
		known := r.identities[s.ID]
		if known == nil {
			known = &identity{id: s.ID}
			r.identities[s.ID] = known
		} else if s.Revision < known.revision {
			continue // A write of our own has overtaken this read.
		}
		if e := r.servers[known.addr]; e != nil && e.holder == known && (s.Addr != known.addr || s.Tenure != model.AtAddress) {
			e.holder, left = nil, append(left, e)
		}
		r.setKey(known, s.Key)
		known.revision, known.addr, known.tenure, known.link, known.ranked = s.Revision, s.Addr, s.Tenure, s.Link, s.Ranked
		if s.Tenure == model.AtAddress {
			e := r.entry(s.Addr)
			if e.ID != s.ID {
				e.ReportAt = time.Time{}
			}
			e.holder, e.ID = known, s.ID
			r.absorb(e, s)
		}
		for _, l := range slices.Clone(known.links) {
			r.review(l)
		}
	}
	for _, e := range left {
		if e.holder == nil {
			r.forget(e)
		}
	}
}

func (r *Registry) setKey(s *identity, key model.ServerKey) {
	if r.keys[s.key] == s {
		delete(r.keys, s.key)
	}
	if s.key = key; key != "" {
		r.keys[key] = s
	}
}

// audit finds the servers that a host has deleted in SQL, or given another key or address there.
func (r *Registry) audit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	r.mu.Lock()
	unseen := maps.Clone(r.identities)
	r.mu.Unlock()

	var edited []int64
	err := r.cfg.Store.EachServerIdentity(ctx, func(s model.Server) {
		delete(unseen, s.ID)
		r.mu.Lock()
		defer r.mu.Unlock()
		if known := r.identities[s.ID]; known == nil || known.key != s.Key || known.addr != s.Addr || known.tenure != s.Tenure {
			edited = append(edited, s.ID)
		}
	})
	if err != nil {
		return err
	}
	servers, err := r.cfg.Store.ServersByID(ctx, edited)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.follow(servers)
	for _, s := range unseen {
		r.remove(s)
	}
	return err
}

// remove forgets a deleted server. If it still runs, it becomes a new one.
func (r *Registry) remove(s *identity) {
	delete(r.identities, s.id)
	r.setKey(s, "")
	if e := r.servers[s.addr]; e != nil && e.holder == s {
		r.forget(e)
	}
	for _, l := range slices.Clone(s.links) {
		r.unbind(l)
		r.queueClaim(l)
	}
}
