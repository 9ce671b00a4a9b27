package registry

import "github.com/sauerworld/sauerworld/internal/model"

// TakeNotes sets how a line gets into the log of the link's server.
func (l *Link) TakeNotes(note func(text string)) {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	l.note = note
}

// NoteTaker returns what puts a line in a server's own log, or nil if this node has no link that is surely that
// server's. A neighbour can register a server's port, but can neither prove its key nor hear the canary's name.
func (r *Registry) NoteTaker(serverID int64) func(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.identities[serverID]
	if s == nil {
		return nil
	}
	for _, l := range s.links {
		if l.registered && l.key == s.key && (l.key != "" || r.situation(l).proof == model.ProofConfirmed) {
			return l.note
		}
	}
	return nil
}
