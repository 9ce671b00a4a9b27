package judge

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// applyRules applies the rules to the event with index i, which found its connection as before.
func (rp *replay) applyRules(i int, e *record.Event, before *connection) {
	switch e.Kind {
	case record.Spectate, record.Leave:
		rp.removed(e, before)
	case record.Play:
		rp.entered(e, before)
	case record.SetTeam:
		rp.changedTeam(e, before)
	case record.Death:
		rp.fragBy(e)
		rp.scored(e)
		return
	case record.TeamScore:
		rp.scored(e)
		return
	case record.Lock:
		rp.locked(e)
	case record.Pause, record.Resume, record.Wait:
		rp.paused(e)
	case record.Speed:
		rp.interfere(rp.actor(e.By), model.IncidentSpeed, none)
	case record.Limit:
		if by := rp.actor(e.By); by.side != none {
			rp.interfere(by, model.IncidentLimit, none)
		}
	case record.TakeFlag:
		if c := &rp.conns[e.Player]; rp.onOtherTeam(c) {
			rp.changesSides(c.person)
		}
	case record.End:
		rp.end(e)
	default:
		return
	}
	if e.Kind.Fields()&record.HasPlayer != 0 {
		rp.noteOtherTeam(e.Player)
	}
	rp.checkGone(i)
}

// removed judges a connection's leaving or spectating. What the server does by itself, such as a
// kick for a bad packet, is the player's own doing, as they can bring it about.
func (rp *replay) removed(e *record.Event, before *connection) {
	by, who := rp.actor(e.By), before.person
	s, stillPlays := rp.parts[who].side, rp.people[who].playing > 0
	if s == none || stillPlays {
		return
	}
	if by.side == s || by.automatic() {
		if before.playing {
			rp.goes(s, rp.incident(departure(e, by, who), by.who, who))
		}
		return
	}
	kind := model.IncidentKicked
	if e.Kind == record.Spectate {
		kind = model.IncidentBenched
	}
	// To kick a duellist who is watching keeps them from coming back.
	if before.playing || !rp.teamMode && e.Kind == record.Leave {
		rp.interfere(by, kind, who)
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

// entered judges someone's starting to play.
func (rp *replay) entered(e *record.Event, before *connection) {
	by, who := rp.actor(e.By), before.person
	p := &rp.parts[who]
	switch {
	case before.playing:
	case p.side != none:
		if rp.people[who].playing == 1 {
			rp.list(rp.incident(model.IncidentReturned, by.who, who))
		} else {
			p.leadAlone = rp.leadOf(p.side)
		}
	case by.side != none && rp.people[who].bot:
		rp.interfere(by, model.IncidentAddedBot, who)
	case by.side != none && by.who != who && !rp.teamMode:
		rp.interfere(by, model.IncidentLetIn, who)
	default:
		if p.letInBy = none; by.side != none {
			p.letInBy = by.who
		} else if !rp.teamMode && by.who == who {
			p.letInBy = rp.opener
		}
		rp.list(rp.incident(model.IncidentEntered, by.who, who))
		rp.fillPlace(&rp.conns[e.Player])
	}
}

// fragBy judges a frag for what it shows of who is playing.
func (rp *replay) fragBy(e *record.Event) {
	killer, victim := &rp.conns[e.By], &rp.conns[e.Player]
	rp.discount(e)
	if killer.person == victim.person {
		return
	}
	if rp.teamMode {
		rp.teamFrag(killer, victim)
	} else {
		rp.duelFrag(killer, victim)
	}
	// A lost connection lingers beside the new one, but never frags again.
	if p := &rp.parts[killer.person]; p.side != none && e.By != p.lastKiller && rp.open() {
		if e.By == p.killerBefore && rp.conns[p.lastKiller].playing {
			rp.lead = [...]int{p.leadAlone, -p.leadAlone}[p.side] // what the two have scored since is no lead
			rp.interfere(rp.actorOf(killer.person), model.IncidentDoubled, none)
		}
		p.killerBefore, p.lastKiller = p.lastKiller, e.By
	}
}

// duelFrag blames a third player on the side that opened the server to them, once they join in.
func (rp *replay) duelFrag(killer, victim *connection) {
	third, duellist := killer.person, victim.person
	if rp.parts[third].side != none {
		third, duellist = duellist, third
	}
	s, letInBy := rp.parts[duellist].side, rp.parts[third].letInBy
	switch {
	case rp.parts[third].side != none || s == none:
	case letInBy != none:
		rp.interfere(rp.actorOf(letInBy), model.IncidentLetIn, third)
	case duellist == victim.person && rp.leadOf(s) >= 0:
		rp.sides[s].outsideFrags++
	}
}

// locked notes who opened the server. To make it private while the opponent is disconnected keeps them out.
func (rp *replay) locked(e *record.Event) {
	by := rp.actor(e.By)
	if rp.opener = none; by.side == none {
		return
	}
	switch opponent := rp.sides[1-by.side].first; {
	case e.Value < record.Locked && by.who >= 0:
		rp.opener = by.who
	case model.MasterMode(e.Value) == model.MasterPrivate && !rp.teamMode && rp.people[opponent].connections == 0:
		rp.interfere(by, model.IncidentLockedOut, opponent)
	}
}
