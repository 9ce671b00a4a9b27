package judge

import "github.com/sauerworld/sauerworld/master/record"

// actor is who answers for an act.
type actor struct {
	// who is a person, or one of the negative constants of [record.Who].
	who int
	// side is the one that they act for, or none for an outsider.
	side int
}

// automatic reports whether nobody chose the act.
func (a actor) automatic() bool { return a.who == int(record.Server) || a.who == int(record.Timeout) }

func (rp *replay) actor(by record.Who) actor {
	switch {
	case by.IsPlayer():
		return rp.actorOf(rp.conns[by].person)
	case by == record.Voters:
		return rp.voted()
	}
	return actor{int(by), none}
}

// actorOf finds the side that someone is on, or got master from. One who only picked master up may
// be a friend or a foe, and is taken for a friend of a side that is behind: it has little to lose.
func (rp *replay) actorOf(who int) actor {
	switch p := &rp.parts[who]; {
	case p.side != none:
		return actor{who, p.side}
	case p.actsFor != none && (!p.pickedUp || rp.leadOf(p.actsFor) < 0):
		return actor{who, p.actsFor}
	}
	return actor{who, none}
}

// notePrivilege follows master from hand to hand, by a Privilege or a Leave event.
func (rp *replay) notePrivilege(e *record.Event) {
	const master = 1 // the higher levels take a key or a password
	who := rp.conns[e.Player].person
	switch {
	case e.Value == 0:
		if rp.started && rp.privileged[e.Player] {
			rp.lastMaster = who
		}
	case e.By.IsPlayer() && rp.conns[e.By].person != who:
		rp.handOver(rp.conns[e.By].person, who, false)
	case e.Value == master && rp.lastMaster != none:
		rp.handOver(rp.lastMaster, who, true)
	}
	rp.privileged[e.Player] = e.Value > 0
}

// handOver notes that one person got master from another. Before the start there are no sides to act for yet.
func (rp *replay) handOver(from, to int, pickedUp bool) {
	switch giver, p := &rp.parts[from], &rp.parts[to]; {
	case !rp.started:
		p.masterFrom = from
	case from == to:
	case giver.side != none:
		p.actsFor, p.pickedUp = giver.side, pickedUp
	case giver.actsFor != none:
		p.actsFor, p.pickedUp = giver.actsFor, pickedUp || giver.pickedUp
	}
}

// voted takes a vote for the act of a side if most of that side were in favour, and most of the other were not.
func (rp *replay) voted() actor {
	var votes [2]int
	for _, voter := range rp.voters {
		if s := rp.actor(voter).side; s != none {
			votes[s]++
		}
	}
	first, second := 2*votes[0] > rp.sides[0].playing, 2*votes[1] > rp.sides[1].playing
	a := actor{int(record.Voters), none}
	if first == second {
		return a
	}
	if a.side = 1; first {
		a.side = 0
	}
	if !rp.teamMode {
		a.who = rp.sides[a.side].first
	}
	return a
}
