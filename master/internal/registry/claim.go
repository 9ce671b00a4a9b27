package registry

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A situation is all that decides whether a link gets the address that it has registered.
type situation struct {
	proof  model.Proof
	holder int64
	link   model.ServerLink
	online bool
}

func (r *Registry) situation(l *Link) situation {
	e := r.servers[l.claimed]
	if e == nil {
		return situation{proof: model.ProofNone}
	}
	s := situation{proof: l.proof(e.Canary), online: e.Online()}
	if e.holder != nil {
		s.holder, s.link = e.ID, model.ServerLink{Node: e.holder.link.Node, Confirmed: e.holder.link.Confirmed}
	}
	return s
}

func (l *Link) proof(c model.Canary) model.Proof {
	switch visited := !c.VerdictAt.Before(l.since); {
	case !l.heardAt.IsZero() && !l.heardAt.Before(c.VerdictAt) && (l.proven == l.claimed || l.suspect == l.claimed):
		return model.ProofConfirmed
	case visited && c.Verdict != model.VerdictNoAuth:
		return model.ProofRefuted
	case visited, !c.ObstacleAt.Before(l.since):
		return model.ProofNone
	default:
		return model.ProofPending
	}
}

// queueClaim has the next save ask the database whom l speaks for.
func (r *Registry) queueClaim(l *Link) {
	r.claiming[l] = struct{}{}
	r.saveSoon()
}

// claimOf returns what l has to say to the database. That of a closed link still makes its server known.
func (r *Registry) claimOf(l *Link, now time.Time) model.ServerClaim {
	l.tried = r.situation(l)
	c := model.ServerClaim{
		Addr: l.claimed, Key: l.key, Name: l.name, Proof: l.tried.proof,
		Trusted: r.cfg.Trust.Contains(l.ip), SettingsSince: r.started, At: stamp(now),
	}
	if e := r.servers[l.claimed]; e != nil {
		c.Lobby = e.Lobby
	}
	if !l.closed {
		c.Node = r.cfg.Node
	}
	return c
}

// bind takes the database's answer to l's claim, which is nil if that has to wait for the canary.
func (r *Registry) bind(l *Link, s *identity) {
	if l.server != s {
		r.unbind(l)
		if l.server = s; s != nil {
			s.links = append(s.links, l)
		}
	}
	switch {
	case l.closed:
		r.unbind(l)
	case s == nil:
		r.waiting[l] = struct{}{}
	default:
		r.review(l)
	}
}

// unbind parts a link from its server.
func (r *Registry) unbind(l *Link) {
	s := l.server
	if s == nil {
		return
	}
	l.server, s.links = nil, without(s.links, l)
	// Links that remain register again once this is stored, unless a confirmed one makes that needless.
	if !slices.ContainsFunc(s.links, func(other *Link) bool { return other.proven == other.claimed }) {
		r.unlinked = append(r.unlinked, s.id)
		r.saveSoon()
	}
}

// review acts on what the database says of l's server.
func (r *Registry) review(l *Link) {
	delete(r.waiting, l)
	switch s := l.server; {
	case s.key != l.key:
		r.unbind(l)
		r.queueClaim(l)
	case s.addr != l.claimed && s.link.Up() && l.evict != nil:
		r.unbind(l)
		l.registered = false
		r.spawn(l.claimed, l.evict)
	case s.addr != l.claimed, !s.link.Up():
		r.queueClaim(l)
	case s.tenure != model.AtAddress:
		r.waiting[l] = struct{}{}
	}
}

// reviewWaiting sends the canary where it can settle a claim, and repeats each claim whose situation has changed.
func (r *Registry) reviewWaiting() {
	for l := range r.waiting {
		now := r.situation(l)
		if e := r.servers[l.claimed]; now.proof == model.ProofPending && !e.visit.running {
			e.visit.contested = true
		}
		if now != l.tried {
			r.queueClaim(l)
		}
	}
}
