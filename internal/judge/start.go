package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// start settles who the contenders are, and whether the match is rated.
func (t *trial) start() {
	t.started, t.halfTime = true, cmp.Or(t.limit, usualLimit)/2
	for _, c := range t.conns {
		if c.playing && c.loggedIn >= record.Start {
			t.parts[c.person].guest = true
		}
	}
	var sides []side
	for who := range t.people {
		p := &t.people[who]
		if p.playing == 0 {
			continue
		}
		t.parts[who].contender, t.parts[who].entered = true, 0
		s := slices.IndexFunc(sides, func(s side) bool { return t.teamMode && s.team == p.team })
		if s == none {
			s, sides = len(sides), append(sides, side{team: p.team, leader: who})
		}
		sides[s].size++
	}
	t.unrated = t.whyUnrated(sides)
	if len(sides) == 2 && (t.unrated == model.Rated || !t.teamMode) {
		t.seat(sides)
	}
}

func (t *trial) whyUnrated(sides []side) model.Unrated {
	var bots, guests bool
	for who := range t.people {
		if t.parts[who].contender {
			bots = bots || t.people[who].bot
			guests = guests || t.parts[who].guest
		}
	}
	switch ladder := ladderOf(model.Mode(t.Mode)); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case bots, t.botFought:
		return model.UnratedBots
	case ladder.Duel() && len(sides) != 2:
		return model.UnratedNotDuel
	case guests:
		return model.UnratedGuests
	case ladder.Duel() && t.masterMode < record.Locked:
		return model.UnratedOpen
	case t.teamMode && (len(sides) != 2 || sides[0].team == none || sides[1].team == none || !evenTeams(sides[0].size, sides[1].size)):
		return model.UnratedSides
	case t.speed != record.NormalSpeed:
		return model.UnratedSpeed
	}
	return model.Rated
}

// seat makes the contenders into two sides.
func (t *trial) seat(sides []side) {
	t.sides = sides
	for who := range t.people {
		p, part := &t.people[who], &t.parts[who]
		if !part.contender {
			continue
		}
		if part.side = 1; who == sides[0].leader || t.teamMode && p.team == sides[0].team {
			part.side = 0
		}
		part.startSide = part.side
		t.attend(p)
		s := &sides[part.side]
		s.entered, s.upTo, s.lastAlive = true, t.now, max(s.lastAlive, p.lastAlive)
	}
	for i := range t.conns {
		t.countIn(&t.conns[i], +1)
	}
	for _, e := range t.early {
		t.score(e)
	}
	for who := range t.parts {
		t.parts[who].actsFor = t.patronSide(who)
	}
	t.noteLead()
}

// patronSide follows master back from hand to hand, and returns the side that it came from, or none.
func (t *trial) patronSide(who int) int {
	for range t.parts { // it may have gone round in a circle
		if who = t.parts[who].patron; who == none {
			break
		}
		if side := t.parts[who].side; side != none {
			return side
		}
	}
	return none
}
