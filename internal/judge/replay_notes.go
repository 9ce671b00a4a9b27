package judge

import "github.com/sauerworld/sauerworld/master/record"

// note keeps what matters whether or not there are sides yet.
func (rp *replay) note(e *record.Event) {
	switch e.Kind {
	case record.Play:
		if p := rp.partOf(e.Player); rp.started && p.entered == never {
			// Otherwise they could log in only when they are winning.
			p.entered, p.guest = e.At, rp.conns[e.Player].loggedIn >= min(e.At+loginGrace, never)
		}
	case record.Privilege, record.Leave:
		rp.notePrivilege(e)
	case record.Speed:
		rp.speed = int(e.Value)
	case record.Limit:
		rp.limit = record.Millis(e.Value)
	case record.Death:
		rp.noteDeath(e)
	case record.Vote:
		rp.voters = append(rp.voters, e.Player)
	case record.End:
		rp.ending = record.Ending(e.Value)
	case record.Rematch, record.Interrupted:
		rp.noteNextMatch(e)
	default:
	}
}

func (rp *replay) noteDeath(e *record.Event) {
	by, victim := rp.conns[e.By].person, rp.conns[e.Player].person
	switch {
	case by == victim && e.By != e.Player:
		return // fragging one's own second connection scores nothing
	case !rp.started:
		rp.botFought = rp.botFought || rp.people[by].bot || rp.people[victim].bot
		rp.early = append(rp.early, e)
		return
	case by != victim:
		rp.parts[by].fought, rp.parts[victim].fought = true, true
	}
	rp.score(e)
}

// score counts a frag. After the start, those on a third player count for neither duellist.
func (rp *replay) score(e *record.Event) {
	if rp.sides == nil {
		return
	}
	by, victim := rp.playsFor(&rp.conns[e.By]), rp.playsFor(&rp.conns[e.Player])
	rp.fragged = rp.fragged || by != none && victim == 1-by && e.Value > 0
	if by != none && (victim != none || e.At < record.Start) {
		rp.sides[by].score += int(e.Value)
	}
}

// playsFor returns the side that a connection plays for when it is in play, or none.
func (rp *replay) playsFor(c *connection) int {
	if !rp.teamMode {
		return rp.parts[c.person].side
	}
	for s := range rp.sides {
		if rp.sides[s].team == c.team {
			return s
		}
	}
	return none
}

func (rp *replay) countIn(c *connection, sign int) {
	if s := rp.playsFor(c); s != none && !rp.people[c.person].bot {
		rp.sides[s].count(c, sign)
	}
}

func (rp *replay) partOf(who record.Who) *part { return &rp.parts[rp.conns[who].person] }
