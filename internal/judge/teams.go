package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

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
		p.evened = true
		t.list(t.incident(model.IncidentSwitched, by.who, c.person))
	default:
		t.upset(by, model.IncidentSwitched, c.person)
	}
}

// teamFrag finds a side's helpers: one too many on its own team, or one who kills teammates on the other.
func (t *trial) teamFrag(killer, victim *connection) {
	t.fillPlace(killer)
	p, s := &t.parts[killer.person], t.playsFor(killer)
	teamkill := s == t.playsFor(victim)
	switch {
	case s == none:
	case t.strays(killer) && teamkill:
		t.defects(killer.person)
	case p.side == none && p.sponsor != none:
		by := t.actorOf(p.sponsor)
		if by.side == s && t.sides[s].playing > t.sides[1-s].playing || by.side == 1-s && teamkill {
			t.upset(by, model.IncidentLetIn, killer.person)
		}
	}
}

// strays reports whether a contender is in play for the opposing team, other than to even the
// teams. The server may put someone there who reconnects, so for a moment it is no offence.
func (t *trial) strays(c *connection) bool {
	p := &t.parts[c.person]
	return t.teamMode && c.playing && p.contender && !p.moved && !p.evened && t.playsFor(c) == 1-p.side
}

func (t *trial) defects(who int) { t.upset(t.actorOf(who), model.IncidentSwitched, who) }

// noteStray keeps the list of connections that stray up to date.
func (t *trial) noteStray(who record.Who) {
	if at := slices.Index(t.straying, who); at != none {
		t.straying, t.partOf(who).strayedUntil = slices.Delete(t.straying, at, at+1), t.now
	}
	if t.strays(&t.conns[who]) {
		t.straying = append(t.straying, who)
	}
}

// addStraying counts the time until now against those who stray.
func (t *trial) addStraying(now record.Millis) {
	for _, who := range t.straying {
		p := t.partOf(who)
		if p.strayed += now - t.now; p.strayed > strayLimit && t.open() {
			t.setClock(now - (p.strayed - strayLimit))
			t.defects(t.conns[who].person)
		}
	}
}

// discount takes back what a stray's death does to the score, where frags make it: the frag that they
// feed their own team, or that their suicide costs the other.
func (t *trial) discount(e *record.Event) {
	const firstObjectiveMode = 9 // capture
	switch s, p := t.playsFor(&t.conns[e.By]), t.partOf(e.Player); {
	case t.Mode >= firstObjectiveMode:
	case s != none && t.strays(&t.conns[e.Player]):
		t.sides[s].discounted += int(e.Value)
	case e.By == e.Player && p.strayedUntil == e.At && p.side != none:
		t.sides[1-p.side].discounted += int(e.Value) // the game's charge for leaving that team
	}
}
