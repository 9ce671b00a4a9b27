package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// goes notes that one of a side has left or is spectating, by their own doing.
func (rp *replay) goes(s int, how model.Incident) {
	rp.list(how)
	rp.sides[s].going = how
	if rp.pause.on && rp.pause.outside > pauseLimit {
		rp.cutShort(rp.incident(model.IncidentLongPause, rp.pause.by.who, none))
	}
}

// checkGone notes, after the event with index i, which sides have nobody in play.
//
// A side need not wait for an opponent who is away and behind: if it goes too, it is owed the
// win. It gives that up by coming back in time, as when both have lost their connections.
func (rp *replay) checkGone(i int) {
	for s := range rp.sides {
		switch side := &rp.sides[s]; {
		case side.playing > 0:
			if side.wentAt = 0; rp.pendingLoser == 1-s {
				rp.pendingLoser = none
			}
		case side.wentAt == 0:
			if side.wentAt = i; rp.pendingLoser == none && rp.givenUp(1-s) {
				rp.pendingLoser, rp.pendingSince, rp.pendingWhy = 1-s, rp.now, rp.whyAway(1-s)
			}
		}
	}
}

// givenUp reports whether a side is away while it is behind.
func (rp *replay) givenUp(s int) bool { return rp.sides[s].away() && rp.leadOf(s) < 0 }

// addAway adds to each side's time away, which ran until now, and the first that has had too much loses.
func (rp *replay) addAway(away [2]record.Millis, now record.Millis) {
	var over [2]record.Millis
	for s := range rp.sides {
		rp.sides[s].awayFor += away[s]
		over[s] = rp.sides[s].awayFor - awayLimit
	}
	s := 0
	if over[1] > over[0] || over[1] == over[0] && rp.sides[1].wentAt < rp.sides[0].wentAt {
		s = 1
	}
	if over[s] <= 0 {
		return
	}
	rp.setClock(now - over[s])
	if rp.pendingLoser != none {
		s = rp.pendingLoser
	}
	rp.forfeitAway(s)
}

// forfeitAway makes a side lose for being away.
func (rp *replay) forfeitAway(s int) {
	if rp.pendingLoser == s {
		rp.forfeit(s, rp.pendingWhy)
	} else {
		rp.forfeit(s, rp.whyAway(s))
	}
}

// whyAway returns the incident that says best how a side is away.
func (rp *replay) whyAway(s int) model.Incident {
	switch side := &rp.sides[s]; {
	case side.playing == 0 && side.going.At != 0 && (side.awayFor <= awayLimit || !rp.returned(s)):
		return side.going
	case rp.teamMode:
		return rp.incident(model.IncidentTeamAway, none, side.first)
	default:
		return rp.incident(model.IncidentAway, none, side.first)
	}
}

// returned reports whether a duellist has been away before.
func (rp *replay) returned(s int) bool {
	return !rp.teamMode && slices.ContainsFunc(rp.incidents, func(i model.Incident) bool {
		return i.Kind == model.IncidentReturned && i.To == rp.sides[s].first
	})
}

// paused follows pauses, and the real time that passes in them or on an empty server.
func (rp *replay) paused(e *record.Event) {
	p := &rp.pause
	switch e.Kind {
	case record.Pause:
		if rp.now-p.resumedAt >= pauseGap {
			*p = pause{}
		}
		p.on, p.by = true, rp.actor(e.By)
		rp.noteLead()
	case record.Resume:
		p.on, p.resumedAt = false, rp.now
	default:
		rp.wait(record.Millis(e.Value))
	}
}

func (rp *replay) wait(length record.Millis) {
	p := &rp.pause
	switch s := p.by.side; {
	case rp.humans == 0:
		// The clock of an empty server stands still, so nobody could ever be away for long enough.
		rp.addAway([2]record.Millis{length, length}, rp.now)
	case !p.on:
	case s == none:
		p.outside = min(p.outside+length, never)
	case rp.sides[1-s].playing > 0: // to wait for an opponent who has dropped is a courtesy
		if p.held[s] += length; p.held[s] > pauseLimit {
			rp.interfere(p.by, model.IncidentLongPause, none)
		}
	}
}
