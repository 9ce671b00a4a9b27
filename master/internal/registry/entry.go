package registry

import (
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// An entry is an address's facts, and this node's own plans for it.
type entry struct {
	model.Server
	// holder is the server that is there, whose id is also in ID. It is nil until that is stored.
	holder *identity
	// forgotten is set once the entry has left the registry. A poll or a visit may still end after that.
	forgotten bool

	poll  pollState
	visit visitState
	game  gameWatch
	polls gamePolls
}

// A site is all that we know at one address outside our trust.
type site struct {
	servers []*entry
	links   []*Link
}

// entry returns the entry for addr, which it creates if need be.
func (r *Registry) entry(addr netip.AddrPort) *entry {
	e := r.servers[addr]
	if e == nil {
		e = &entry{Server: model.Server{Addr: addr}}
		r.servers[addr] = e
		if s := r.site(addr.Addr()); s != nil {
			s.servers = append(s.servers, e)
		}
	}
	return e
}

// site returns the site at ip, which it creates if need be, or nil if ip is trusted.
func (r *Registry) site(ip netip.Addr) *site {
	if r.sites[ip] == nil && !r.cfg.Trust.Contains(ip) {
		r.sites[ip] = new(site)
	}
	return r.sites[ip]
}

// leaveSite lets remove take something from the site at ip, and drops a site that is then empty.
func (r *Registry) leaveSite(ip netip.Addr, remove func(*site)) {
	if s := r.sites[ip]; s != nil {
		if remove(s); len(s.servers)+len(s.links) == 0 {
			delete(r.sites, ip)
		}
	}
}

// forget drops an address from memory, and from the list.
func (r *Registry) forget(e *entry) {
	r.absorb(e, model.Server{LostAt: e.SeenAt})
	e.forgotten = true
	delete(r.dirty, e)
	delete(r.servers, e.Addr)
	delete(r.marks, e.Canary.DomainMark)
	delete(r.marks, e.Canary.EmptyMark)
	r.leaveSite(e.Addr.Addr(), func(s *site) { s.servers = without(s.servers, e) })
}

// absorb merges facts into e, and reports whether that changed its state.
// Every change to an entry's facts passes through here.
func (r *Registry) absorb(e *entry, facts model.Server) (changed bool) {
	if e.forgotten {
		return false
	}
	before := e.Server
	e.Merge(facts)
	if e.AddedAt.After(before.AddedAt) {
		e.poll.next = time.Time{}
	}
	if e.Canary.VisitAt.After(before.Canary.VisitAt) {
		delete(r.marks, before.Canary.DomainMark)
		delete(r.marks, before.Canary.EmptyMark)
		r.marks[e.Canary.DomainMark], r.marks[e.Canary.EmptyMark] = e, e
	}
	r.stats.Online += count(e.Online()) - count(before.Online())
	r.stats.Listed += count(e.Listed()) - count(before.Listed())
	if e.Listed() != before.Listed() {
		r.list.Store(nil)
	}
	return e.State() != before.State()
}

// learn absorbs what this node has found out and has it saved: at once if the
// server's state has changed, and otherwise with the next batch.
func (r *Registry) learn(e *entry, facts model.Server) {
	if !e.forgotten {
		r.dirty[e] = struct{}{}
	}
	if r.absorb(e, facts) {
		r.saveSoon()
	}
}

// lastSign is the last time at which we had reason to think that the server is there.
func (e *entry) lastSign() time.Time {
	if e.AddedAt.After(e.SeenAt) {
		return e.AddedAt
	}
	return e.SeenAt
}
