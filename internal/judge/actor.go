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
	if p := &t.parts[who]; p.side == none {
		return actor{who, p.actsFor}
	}
	return actor{who, t.parts[who].side}
}

// handOver notes that one person got master from another. Before the start there are no sides to act for yet.
func (t *trial) handOver(from, to int) {
	if !t.started {
		t.parts[to].patron = from
	} else if side := t.actorOf(from).side; side != none {
		t.parts[to].actsFor = side
	}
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
