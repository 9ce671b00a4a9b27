package judge

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// weigh applies the rules to the event with index i, which found its connection as before.
func (t *trial) weigh(i int, e *record.Event, before *connection) {
	switch e.Kind {
	case record.Spectate, record.Leave:
		t.removed(e, before)
	case record.Play:
		t.entered(e, before)
	case record.SetTeam:
		t.changedTeam(e, before)
	case record.Death:
		t.fragBy(e)
		return
	case record.Lock:
		t.locked(e)
	case record.Pause, record.Resume, record.Wait:
		t.paused(e)
	case record.Speed:
		t.upset(t.actor(e.By), model.IncidentSpeed, none)
	case record.Limit:
		if by := t.actor(e.By); by.side != none {
			t.upset(by, model.IncidentLimit, none)
		}
	case record.TakeFlag:
		if c := &t.conns[e.Player]; t.strays(c) {
			t.defects(c.person)
		}
	case record.End:
		t.end(e)
	default:
		return
	}
	if e.Kind.Fields()&record.HasPlayer != 0 {
		t.noteStray(e.Player)
	}
	t.checkGone(i)
}

// removed weighs a connection's leaving or spectating. What the server does by itself, such as a
// kick for a bad packet, is the player's own doing, as they can bring it about.
func (t *trial) removed(e *record.Event, before *connection) {
	by, who := t.actor(e.By), before.person
	s, stillPlays := t.parts[who].side, t.people[who].playing > 0
	if s == none || stillPlays {
		return
	}
	if by.side == s || by.automatic() {
		if before.playing {
			t.goes(s, t.incident(departure(e, by, who), by.who, who))
		}
		return
	}
	kind := model.IncidentKicked
	if e.Kind == record.Spectate {
		kind = model.IncidentBenched
	}
	// To kick a duellist who is watching keeps them from coming back.
	if before.playing || !t.teamMode && e.Kind == record.Leave {
		t.upset(by, kind, who)
	}
}

func departure(e *record.Event, by actor, who int) model.IncidentKind {
	switch own := by.who == who; {
	case e.By == record.Timeout:
		return model.IncidentTimedOut
	case e.Kind == record.Leave && own:
		return model.IncidentLeft
	case e.Kind == record.Leave:
		return model.IncidentKicked
	case own:
		return model.IncidentSpectated
	default:
		return model.IncidentBenched
	}
}

// entered weighs someone's starting to play.
func (t *trial) entered(e *record.Event, before *connection) {
	by, who := t.actor(e.By), before.person
	p := &t.parts[who]
	switch {
	case before.playing:
	case p.side != none:
		if t.people[who].playing == 1 {
			t.list(t.incident(model.IncidentReturned, by.who, who))
		}
	case by.side != none && t.people[who].bot:
		t.upset(by, model.IncidentAddedBot, who)
	case by.side != none && by.who != who && !t.teamMode:
		t.upset(by, model.IncidentLetIn, who)
	default:
		if p.sponsor = none; by.side != none {
			p.sponsor = by.who
		} else if !t.teamMode && by.who == who {
			p.sponsor = t.opener
		}
		t.list(t.incident(model.IncidentEntered, by.who, who))
		t.fillPlace(&t.conns[e.Player])
	}
}

// fragBy weighs a frag for what it shows of who is playing.
func (t *trial) fragBy(e *record.Event) {
	killer, victim := &t.conns[e.By], &t.conns[e.Player]
	t.discount(e)
	if killer.person == victim.person {
		return
	}
	if t.teamMode {
		t.teamFrag(killer, victim)
	} else {
		t.duelFrag(killer, victim)
	}
	// A lost connection lingers beside the new one, but never frags again.
	if p := &t.parts[killer.person]; p.side != none && e.By != p.lastKiller && t.open() {
		if e.By == p.killerBefore && t.conns[p.lastKiller].playing {
			t.upset(t.actorOf(killer.person), model.IncidentDoubled, none)
		}
		p.killerBefore, p.lastKiller = p.lastKiller, e.By
	}
}

// duelFrag blames a third player on the side that opened the server to them, once they join in.
func (t *trial) duelFrag(killer, victim *connection) {
	third, duellist := killer.person, victim.person
	if t.parts[third].side != none {
		third, duellist = duellist, third
	}
	s, sponsor := t.parts[duellist].side, t.parts[third].sponsor
	switch {
	case t.parts[third].side != none || s == none:
	case sponsor != none:
		t.upset(t.actorOf(sponsor), model.IncidentLetIn, third)
	case duellist == victim.person && t.leadOf(s) >= 0:
		t.sides[s].harmed++
	}
}

// locked notes who opened the server. To make it private while the opponent is disconnected keeps them out.
func (t *trial) locked(e *record.Event) {
	by := t.actor(e.By)
	if t.opener = none; by.side == none {
		return
	}
	switch opponent := t.sides[1-by.side].leader; {
	case e.Value < record.Locked && by.who >= 0:
		t.opener = by.who
	case model.MasterMode(e.Value) == model.MasterPrivate && !t.teamMode && t.people[opponent].connections == 0:
		t.upset(by, model.IncidentLockedOut, opponent)
	}
}
