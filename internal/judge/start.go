package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// start settles who the contenders are, and whether the match is rated.
func (rp *replay) start() {
	rp.started, rp.halfTime = true, cmp.Or(rp.limit, usualLimit)/2
	for _, c := range rp.conns {
		if c.playing && c.loggedIn >= record.Start {
			rp.parts[c.person].guest = true
		}
	}
	var sides []side
	for who := range rp.people {
		p := &rp.people[who]
		if p.playing == 0 {
			continue
		}
		rp.parts[who].contender, rp.parts[who].entered = true, 0
		s := slices.IndexFunc(sides, func(s side) bool { return rp.teamMode && s.team == p.team })
		if s == none {
			s, sides = len(sides), append(sides, side{team: p.team, first: who})
		}
		sides[s].size++
	}
	rp.unrated = rp.whyUnrated(sides)
	if len(sides) == 2 && (rp.unrated == model.Rated || !rp.teamMode) {
		rp.makeSides(sides)
	}
}

func (rp *replay) whyUnrated(sides []side) model.Unrated {
	var bots, guests bool
	for who := range rp.people {
		if rp.parts[who].contender {
			bots = bots || rp.people[who].bot
			guests = guests || rp.parts[who].guest
		}
	}
	switch ladder := LadderOf(model.Mode(rp.Mode)); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case bots, rp.botFought:
		return model.UnratedBots
	case ladder.Duel() && len(sides) != 2:
		return model.UnratedNotDuel
	case guests:
		return model.UnratedGuests
	case ladder.Duel() && rp.masterMode < record.Locked:
		return model.UnratedOpen
	case rp.teamMode && (len(sides) != 2 || sides[0].team == none || sides[1].team == none || !evenTeams(sides[0].size, sides[1].size)):
		return model.UnratedSides
	case rp.speed != record.NormalSpeed:
		return model.UnratedSpeed
	}
	return model.Rated
}

// makeSides makes the contenders into two sides.
func (rp *replay) makeSides(sides []side) {
	rp.sides = sides
	for who := range rp.people {
		p, part := &rp.people[who], &rp.parts[who]
		if !part.contender {
			continue
		}
		if part.side = 1; who == sides[0].first || rp.teamMode && p.team == sides[0].team {
			part.side = 0
		}
		part.startSide = part.side
		rp.attend(p)
		s := &sides[part.side]
		s.entered, s.upTo, s.lastAlive = true, rp.now, max(s.lastAlive, p.lastAlive)
	}
	for i := range rp.conns {
		rp.countIn(&rp.conns[i], +1)
	}
	for _, e := range rp.early {
		rp.score(e)
	}
	for who := range rp.parts {
		rp.parts[who].actsFor = rp.masterFromSide(who)
	}
	rp.noteLead()
}

// masterFromSide follows master back from hand to hand, and returns the side that it came from, or none.
func (rp *replay) masterFromSide(who int) int {
	for range rp.parts { // it may have gone round in a circle
		if who = rp.parts[who].masterFrom; who == none {
			break
		}
		if side := rp.parts[who].side; side != none {
			return side
		}
	}
	return none
}
