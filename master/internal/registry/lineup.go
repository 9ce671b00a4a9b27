package registry

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// SetLineup notes who is on the link's server according to the record so far that arrived at the
// given time, or with nil that this is not known. A poll follows at once, and takes it to all nodes.
func (l *Link) SetLineup(lineup *model.Lineup, arrived time.Time) {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	if arrived.Before(l.lineupAt) {
		return
	}
	l.lineup, l.lineupAt = lineup, arrived
	if e := l.registry.servers[l.claimed]; e != nil && lineup != nil && e.holder != nil && e.holder == l.server {
		e.poll.next = time.Time{}
	}
}

// EndLineup forgets the line-up of a match that has ended, since its server reports no more changes to it.
func (l *Link) EndLineup(match record.ID) {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	if l.lineup != nil && l.lineup.Match == match {
		l.lineup = nil
	}
}

// labelled returns a new board with the accounts that the server's own link has reported.
func (e *entry) labelled(board *model.Scoreboard) *model.Scoreboard {
	if e.holder == nil || len(e.holder.links) == 0 {
		return board
	}
	l := e.holder.links[len(e.holder.links)-1] // An earlier one may be dead without our knowing.
	// The record of a match that was restarted is held back, so only the clock tells of its end.
	if e.Live != nil && !goesOn(e.Live, board) && l.lineupAt.Before(e.LiveAt) {
		l.lineup = nil
	}
	if l.lineup == nil {
		return board
	}
	return l.lineup.Label(board)
}
