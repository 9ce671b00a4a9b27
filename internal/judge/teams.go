package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// fillPlace makes a substitute of a late joiner whose team is no larger than at the start.
func (rp *replay) fillPlace(c *connection) {
	p := &rp.parts[c.person]
	if s := rp.playsFor(c); rp.teamMode && p.side == none && s != none && rp.sides[s].playing <= rp.sides[s].size {
		p.side = s
	}
}

// changedTeam judges a move between teams.
func (rp *replay) changedTeam(e *record.Event, before *connection) {
	if !rp.teamMode || before.team == int(e.Team) {
		return
	}
	by, c := rp.actor(e.By), &rp.conns[e.Player]
	p, to := &rp.parts[c.person], rp.playsFor(c)
	switch {
	case !c.playing, p.side != none && to == p.side:
		// A watcher's team counts for nothing, and anyone may go back to their own.
	case by.automatic() || e.By == record.Operator:
		p.moved, p.side = true, none
		rp.fillPlace(c)
		rp.list(rp.incident(model.IncidentMoved, by.who, c.person))
	case p.side == none:
		if by.side != none && by.who != c.person {
			p.letInBy = by.who
		}
		rp.fillPlace(c)
	case by.side != p.side:
		rp.interfere(by, model.IncidentMoved, c.person)
	case !p.contender:
		p.side = none // a substitute who changes sides is a late joiner again
		rp.fillPlace(c)
	case to == 1-p.side && rp.sides[to].playing <= rp.sides[p.side].playing:
		p.evened = true
		rp.list(rp.incident(model.IncidentSwitched, by.who, c.person))
	default:
		rp.interfere(by, model.IncidentSwitched, c.person)
	}
}

// teamFrag finds a side's helpers: one too many on its own team, or one who kills teammates on the other.
func (rp *replay) teamFrag(killer, victim *connection) {
	rp.fillPlace(killer)
	p, s := &rp.parts[killer.person], rp.playsFor(killer)
	teamkill := s == rp.playsFor(victim)
	switch {
	case s == none:
	case rp.onOtherTeam(killer) && teamkill:
		rp.changesSides(killer.person)
	case p.side == none && p.letInBy != none:
		by := rp.actorOf(p.letInBy)
		if by.side == s && rp.sides[s].playing > rp.sides[1-s].playing || by.side == 1-s && teamkill {
			rp.interfere(by, model.IncidentLetIn, killer.person)
		}
	}
}

// onOtherTeam reports whether a contender is in play for the opposing team, other than to even the
// teams. The server may put someone there who reconnects, so for a moment it is no offence.
func (rp *replay) onOtherTeam(c *connection) bool {
	p := &rp.parts[c.person]
	return rp.teamMode && c.playing && p.contender && !p.moved && !p.evened && rp.playsFor(c) == 1-p.side
}

func (rp *replay) changesSides(who int) { rp.interfere(rp.actorOf(who), model.IncidentSwitched, who) }

// noteOtherTeam keeps the list of such connections up to date.
func (rp *replay) noteOtherTeam(who record.Who) {
	if at := slices.Index(rp.onOtherTeams, who); at != none {
		rp.onOtherTeams, rp.partOf(who).leftOtherTeam = slices.Delete(rp.onOtherTeams, at, at+1), rp.now
	}
	if rp.onOtherTeam(&rp.conns[who]) {
		rp.onOtherTeams = append(rp.onOtherTeams, who)
	}
}

// addOtherTeamTime counts the time until now against those on the opposing team.
func (rp *replay) addOtherTeamTime(now record.Millis) {
	for _, who := range rp.onOtherTeams {
		p := rp.partOf(who)
		if p.otherTeamTime += now - rp.now; p.otherTeamTime > otherTeamLimit && rp.open() {
			rp.setClock(now - (p.otherTeamTime - otherTeamLimit))
			rp.changesSides(rp.conns[who].person)
		}
	}
}

// discount takes back what such a contender's death does to the score, where frags make it: the frag that they
// feed their own team, or that their suicide costs the other.
func (rp *replay) discount(e *record.Event) {
	const firstObjectiveMode = 9 // capture
	switch s, p := rp.playsFor(&rp.conns[e.By]), rp.partOf(e.Player); {
	case rp.Mode >= firstObjectiveMode:
	case s != none && rp.onOtherTeam(&rp.conns[e.Player]):
		rp.sides[s].discounted += int(e.Value)
	case e.By == e.Player && p.leftOtherTeam == e.At && p.side != none:
		rp.sides[1-p.side].discounted += int(e.Value) // the game's charge for leaving that team
	}
}
