package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// goes notes that one of a side has left or is spectating, by their own doing.
func (t *trial) goes(s int, how model.Incident) {
	t.list(how)
	t.sides[s].going = how
	if t.pause.on && t.pause.outside > pauseLimit {
		t.cutShort(t.incident(model.IncidentLongPause, t.pause.by.who, none))
	}
}

// checkGone notes, after the event with index i, which sides have nobody in play.
//
// A side need not wait for an opponent who is away and behind: if it goes too, it has a claim to the
// win. It gives that up by coming back in time, as when both have lost their connections.
func (t *trial) checkGone(i int) {
	for s := range t.sides {
		switch side := &t.sides[s]; {
		case side.playing > 0:
			if side.wentAt = 0; t.claim == 1-s {
				t.claim = none
			}
		case side.wentAt == 0:
			if side.wentAt = i; t.claim == none && t.givenUp(1-s) {
				t.claim, t.claimedAt, t.claimFor = 1-s, t.now, t.whyAway(1-s)
			}
		}
	}
}

// givenUp reports whether a side is away while it is behind.
func (t *trial) givenUp(s int) bool { return t.sides[s].away() && t.leadOf(s) < 0 }

// addAway adds to each side's time away, which ran until now, and rules against the first that has had too much.
func (t *trial) addAway(away [2]record.Millis, now record.Millis) {
	var over [2]record.Millis
	for s := range t.sides {
		t.sides[s].awayFor += away[s]
		over[s] = t.sides[s].awayFor - awayLimit
	}
	s := 0
	if over[1] > over[0] || over[1] == over[0] && t.sides[1].wentAt < t.sides[0].wentAt {
		s = 1
	}
	if over[s] <= 0 {
		return
	}
	t.setClock(now - over[s])
	if t.claim != none {
		s = t.claim
	}
	t.forfeitAway(s)
}

// forfeitAway rules against a side for being away.
func (t *trial) forfeitAway(s int) {
	if t.claim == s {
		t.forfeit(s, t.claimFor)
	} else {
		t.forfeit(s, t.whyAway(s))
	}
}

// whyAway returns the incident that says best how a side is away.
func (t *trial) whyAway(s int) model.Incident {
	switch side := &t.sides[s]; {
	case side.playing == 0 && side.going.At != 0 && (side.awayFor <= awayLimit || !t.returned(s)):
		return side.going
	case t.teamMode:
		return t.incident(model.IncidentTeamAway, none, side.leader)
	default:
		return t.incident(model.IncidentAway, none, side.leader)
	}
}

// returned reports whether a duellist has been away before.
func (t *trial) returned(s int) bool {
	return !t.teamMode && slices.ContainsFunc(t.incidents, func(i model.Incident) bool {
		return i.Kind == model.IncidentReturned && i.To == t.sides[s].leader
	})
}

// paused follows pauses, and the real time that passes in them or on an empty server.
func (t *trial) paused(e *record.Event) {
	p := &t.pause
	switch e.Kind {
	case record.Pause:
		if t.now-p.resumedAt >= pauseGap {
			*p = pause{}
		}
		p.on, p.by = true, t.actor(e.By)
		t.noteLead()
	case record.Resume:
		p.on, p.resumedAt = false, t.now
	default:
		t.wait(record.Millis(e.Value))
	}
}

func (t *trial) wait(length record.Millis) {
	p := &t.pause
	switch s := p.by.side; {
	case t.humans == 0:
		// The clock of an empty server stands still, so nobody could ever be away for long enough.
		t.addAway([2]record.Millis{length, length}, t.now)
	case !p.on:
	case s == none:
		p.outside = min(p.outside+length, never)
	case t.sides[1-s].playing > 0: // to wait for an opponent who has dropped is a courtesy
		if p.held[s] += length; p.held[s] > pauseLimit {
			t.upset(p.by, model.IncidentLongPause, none)
		}
	}
}
