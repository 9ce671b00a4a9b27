package judge

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// actor is who answers for an act.
type actor struct {
	// who is a person, or one of the negative constants of [record.Who].
	who int
	// side is the one that they act for, or none for an outsider.
	side int
}

// automatic reports whether nobody chose the act.
func (a actor) automatic() bool { return a.who == int(record.Server) || a.who == int(record.Timeout) }

func (t *trial) actor(by record.Who) actor {
	switch {
	case by.IsPlayer():
		return t.actorOf(t.conns[by].person)
	case by == record.Voters:
		return t.voted()
	}
	return actor{int(by), none}
}

// actorOf finds the side that someone is on, or got master from.
func (t *trial) actorOf(who int) actor {
	for p, hands := who, 0; p != none && hands < len(t.parts); p, hands = t.parts[p].patron, hands+1 {
		if side := t.parts[p].side; side != none {
			return actor{who, side}
		}
	}
	return actor{who, none}
}

// voted takes a vote for the act of a side if most of that side were in favour, and most of the other were not.
func (t *trial) voted() actor {
	var votes [2]int
	for _, voter := range t.voters {
		if s := t.actor(voter).side; s != none {
			votes[s]++
		}
	}
	first, second := 2*votes[0] > t.sides[0].playing, 2*votes[1] > t.sides[1].playing
	a := actor{int(record.Voters), none}
	if first == second {
		return a
	}
	if a.side = 1; first {
		a.side = 0
	}
	if !t.teamMode {
		a.who = t.sides[a.side].leader
	}
	return a
}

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
	case record.End:
		t.end(e)
	default:
		return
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

// fillPlace makes a substitute of a late joiner whose team is no larger than at the start.
func (t *trial) fillPlace(c *connection) {
	p := &t.parts[c.person]
	if s := t.playsFor(c); t.teamMode && p.side == none && s != none && t.sides[s].playing <= t.sides[s].size {
		p.side = s
	}
}

// changedTeam weighs a move between teams.
func (t *trial) changedTeam(e *record.Event, before *connection) {
	if !t.teamMode || before.team == int(e.Team) {
		return
	}
	by, c := t.actor(e.By), &t.conns[e.Player]
	p, to := &t.parts[c.person], t.playsFor(c)
	switch {
	case !c.playing, p.side != none && to == p.side:
		// A watcher's team counts for nothing, and anyone may go back to their own.
	case by.automatic() || e.By == record.Operator:
		p.moved, p.side = true, none
		t.fillPlace(c)
		t.list(t.incident(model.IncidentMoved, by.who, c.person))
	case p.side == none:
		if by.side != none && by.who != c.person {
			p.sponsor = by.who
		}
		t.fillPlace(c)
	case by.side != p.side:
		t.upset(by, model.IncidentMoved, c.person)
	case !p.contender:
		p.side = none // a substitute who changes sides is a late joiner again
		t.fillPlace(c)
	case to == 1-p.side && t.sides[to].playing <= t.sides[p.side].playing:
		t.list(t.incident(model.IncidentSwitched, by.who, c.person)) // it evens the teams
	default:
		t.upset(by, model.IncidentSwitched, c.person)
	}
}

// fragBy weighs a frag for what it shows of who is playing.
func (t *trial) fragBy(e *record.Event) {
	killer, victim := &t.conns[e.By], &t.conns[e.Player]
	if killer.person == victim.person {
		return
	}
	if t.teamMode {
		t.teamFrag(killer, victim)
	} else {
		t.duelFrag(killer, victim)
	}
	// A lost connection lingers beside the new one, but never frags again.
	if p := &t.parts[killer.person]; p.side != none && e.By != p.lastBody && t.open() {
		if e.By == p.bodyBefore && t.conns[p.lastBody].playing {
			t.upset(t.actorOf(killer.person), model.IncidentDoubled, none)
		}
		p.bodyBefore, p.lastBody = p.lastBody, e.By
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

// teamFrag finds a side's helpers: one too many on its own team, or one who kills teammates on the other.
func (t *trial) teamFrag(killer, victim *connection) {
	t.fillPlace(killer)
	p, s := &t.parts[killer.person], t.playsFor(killer)
	teamkill := s == t.playsFor(victim)
	switch {
	case s == none:
	case p.contender && p.side == 1-s && teamkill:
		t.upset(t.actorOf(killer.person), model.IncidentSwitched, killer.person)
	case p.side == none && p.sponsor != none:
		by := t.actorOf(p.sponsor)
		if by.side == s && t.sides[s].playing > t.sides[1-s].playing || by.side == 1-s && teamkill {
			t.upset(by, model.IncidentLetIn, killer.person)
		}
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
