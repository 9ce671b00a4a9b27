package judge

import "github.com/sauerworld/sauerworld/master/record"

// note keeps what matters whether or not there are sides yet.
func (t *trial) note(e *record.Event) {
	switch e.Kind {
	case record.Play:
		if p := t.partOf(e.Player); t.started && p.entered == never {
			// Otherwise they could log in only when they are winning.
			p.entered, p.guest = e.At, t.conns[e.Player].loggedIn >= min(e.At+loginGrace, never)
		}
	case record.Privilege:
		t.notePrivilege(e)
	case record.Speed:
		t.speed = int(e.Value)
	case record.Limit:
		t.limit = record.Millis(e.Value)
	case record.Death:
		t.noteDeath(e)
	case record.Vote:
		t.voters = append(t.voters, e.Player)
	case record.End:
		t.ending = record.Ending(e.Value)
	case record.Rematch, record.Interrupted:
		t.noteSequel(e)
	default:
	}
}

// notePrivilege follows master from hand to hand. To set it aside for the next to claim is to hand it on too.
func (t *trial) notePrivilege(e *record.Event) {
	const master = 1
	who := t.conns[e.Player].person
	switch {
	case e.Value == 0:
		if t.started {
			t.setter = who
		}
	case e.By.IsPlayer() && t.conns[e.By].person != who:
		t.handOver(t.conns[e.By].person, who)
	case e.Value == master && t.setter != none && t.setter != who:
		t.handOver(t.setter, who)
	}
}

func (t *trial) noteDeath(e *record.Event) {
	by, victim := t.conns[e.By].person, t.conns[e.Player].person
	switch {
	case by == victim && e.By != e.Player:
		return // fragging one's own second connection scores nothing
	case !t.started:
		t.botFought = t.botFought || t.people[by].bot || t.people[victim].bot
		t.early = append(t.early, e)
		return
	case by != victim:
		t.parts[by].fought, t.parts[victim].fought = true, true
	}
	t.score(e)
}

// score counts a frag. After the start, those on a third player count for neither duellist.
func (t *trial) score(e *record.Event) {
	if t.sides == nil {
		return
	}
	by, victim := t.playsFor(&t.conns[e.By]), t.playsFor(&t.conns[e.Player])
	t.fragged = t.fragged || by != none && victim == 1-by && e.Value > 0
	if by != none && (victim != none || e.At < record.Start) {
		t.sides[by].score += int(e.Value)
	}
}

// playsFor returns the side that a connection plays for when it is in play, or none.
func (t *trial) playsFor(c *connection) int {
	if !t.teamMode {
		return t.parts[c.person].side
	}
	for s := range t.sides {
		if t.sides[s].team == c.team {
			return s
		}
	}
	return none
}

func (t *trial) countIn(c *connection, sign int) {
	if s := t.playsFor(c); s != none && !t.people[c.person].bot {
		t.sides[s].count(c, sign)
	}
}

func (t *trial) partOf(who record.Who) *part { return &t.parts[t.conns[who].person] }
