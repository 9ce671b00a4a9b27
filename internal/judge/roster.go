package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// none stands for no person, side, team or row.
const none = -1

// roster follows a record's people: who is connected, in play and on which team. It holds no rules.
//
// A stored match's players are in the order of [roster.rows], and the verdict finds them by it. So
// who is one person, who gets a row, and that order must never change.
type roster struct {
	*record.Record
	conns  []connection
	people []person
	humans int // connections that are there now
	now    record.Millis
	// teamScores is by index in the record's Teams.
	teamScores []int
	// teamPlayed is set for each team that someone was in play on at the start or later.
	teamPlayed []bool
	masterMode model.MasterMode
}

// connection is the present state of one of a record's players.
type connection struct {
	person         int
	playing, alive bool
	team           int
	// loggedIn is since when its account has been known, or never.
	loggedIn record.Millis
}

// person is an account over all its connections, or a guest or a bot.
type person struct {
	attendance
	account int64
	bot     bool
	nick    string
	score   record.Score

	connections int // that are there now
	team        int // of the connection that last entered play
	// onTeam is the active time on each of the record's Teams.
	onTeam []record.Millis
	// tookPart is set for one who was in play at the start or later, and acted for one who then
	// did something to others or to the game.
	tookPart, acted bool
}

func newRoster(r *record.Record) roster {
	ro := roster{Record: r, teamScores: make([]int, len(r.Teams)), teamPlayed: make([]bool, len(r.Teams))}
	ro.identify()
	return ro
}

// rosterOf follows all of a record.
func rosterOf(r *record.Record) *roster {
	ro := newRoster(r)
	for i := range r.Events {
		ro.apply(&r.Events[i])
	}
	ro.close()
	return &ro
}

// setClock moves the game's clock.
func (ro *roster) setClock(now record.Millis) {
	if ro.now < record.Start && now >= record.Start {
		for i := range ro.conns {
			ro.notePlaying(&ro.conns[i])
		}
	}
	ro.now = max(ro.now, now)
}

// close counts everyone's time up to now. A record so far has reached the start, though no event may show it.
func (ro *roster) close() {
	if !ro.Final {
		ro.setClock(record.Start)
	}
	for i := range ro.people {
		ro.attend(&ro.people[i])
	}
}

func (ro *roster) attend(p *person) {
	active := p.advance(ro.now)
	if p.team == none {
		return
	}
	if p.onTeam == nil {
		p.onTeam = make([]record.Millis, len(ro.Teams))
	}
	p.onTeam[p.team] += active
}

func (ro *roster) apply(e *record.Event) {
	ro.setClock(e.At)
	has := e.Kind.Fields()
	onSelf := has&record.HasPlayer != 0 && e.By == e.Player
	if has&record.HasBy != 0 && e.By.IsPlayer() && !onSelf && e.At >= record.Start && e.Kind != record.Rematch {
		ro.personOf(e.By).acted = true
	}
	switch e.Kind {
	case record.Lock:
		ro.masterMode = model.MasterMode(e.Value)
	case record.TeamScore:
		ro.teamScores[e.Team] = int(e.Value)
	case record.Join, record.SetTeam, record.Play, record.Spectate, record.Leave, record.Spawn, record.Death:
		ro.change(e)
	default:
	}
}

// change applies an event that changes a connection's state.
func (ro *roster) change(e *record.Event) {
	c, p := &ro.conns[e.Player], ro.personOf(e.Player)
	ro.attend(p)
	p.count(c, -1)
	switch e.Kind {
	case record.Join:
		p.connections++
		ro.humans += oneIf(!p.bot)
	case record.SetTeam:
		c.team = int(e.Team)
	case record.Play:
		c.playing = true
	case record.Leave:
		c.playing, c.alive = false, false
		p.connections--
		ro.humans -= oneIf(!p.bot)
	case record.Spectate:
		c.playing, c.alive = false, false
	default:
		c.alive = e.Kind == record.Spawn
	}
	p.count(c, +1)
	switch {
	case c.playing && (e.Kind == record.Play || e.Kind == record.SetTeam):
		p.team = c.team
	case p.playing > 0 && (e.Kind == record.Leave || e.Kind == record.Spectate):
		other := slices.IndexFunc(ro.conns, func(o connection) bool { return o.person == c.person && o.playing })
		p.team = ro.conns[other].team
	}
	if ro.now >= record.Start {
		ro.notePlaying(c)
	}
}

// notePlaying notes that a connection takes part, if it is in play.
func (ro *roster) notePlaying(c *connection) {
	if !c.playing {
		return
	}
	ro.people[c.person].tookPart = true
	if c.team != none {
		ro.teamPlayed[c.team] = true
	}
}

func (ro *roster) personOf(who record.Who) *person { return &ro.people[ro.conns[who].person] }

func (p *person) presence() model.Presence {
	switch {
	case p.playing > 0:
		return model.Playing
	case p.connections > 0:
		return model.Spectating
	default:
		return model.Left
	}
}

// longestTeam returns the team that p played on longest, or none.
func (p *person) longestTeam() int {
	longest := p.team
	for team, active := range p.onTeam {
		if longest == none || active > p.onTeam[longest] {
			longest = team
		}
	}
	return longest
}

// rows returns the people who get a row in the match, best first, and for each person their row or none.
func (ro *roster) rows() (people, rowOf []int) {
	rowOf = make([]int, len(ro.people))
	for who := range ro.people {
		if rowOf[who] = none; ro.people[who].tookPart || ro.people[who].acted {
			people = append(people, who)
		}
	}
	place := func(p *person) int { // those who stayed, then those who went, then watchers
		if !p.tookPart {
			return 2
		}
		return 1 - min(p.playing, 1)
	}
	slices.SortStableFunc(people, func(i, j int) int {
		a, b := &ro.people[i], &ro.people[j]
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(b.score.Flags, a.score.Flags),
			cmp.Compare(b.score.Frags, a.score.Frags), cmp.Compare(a.score.Deaths, b.score.Deaths))
	})
	for row, who := range people {
		rowOf[who] = row
	}
	return people, rowOf
}
