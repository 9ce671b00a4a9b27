package judge

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// The times in the rules.
const (
	deadGrace = 10 * record.Second // staying dead for longer is being away
	awayLimit = 60 * record.Second // in all, after the start
	// A pause may be kept for pauseLimit. Pauses with less than pauseGap of play between them are one.
	pauseLimit = 5 * record.Minute
	pauseGap   = record.Minute
	// strayLimit is how long in all a contender who reconnects may be on the opposing team.
	strayLimit = 20 * record.Second
	// loginGrace is how long after entering play someone may take to log in.
	loginGrace = record.Start
	// usualLimit stands in for the time limit of a match that has none.
	usualLimit = 10 * record.Minute

	// never is a time after all others.
	never = record.MaxTime + 1
)

// trial applies the rules to a record, one event at a time. If the start has two sides, the first
// event that settles the match makes the ruling, and nothing after it changes that. Any other
// match goes by its final scores.
type trial struct {
	roll
	teamMode bool
	parts    []part // by person

	started bool
	unrated model.Unrated // as settled at the start
	// sides is nil unless the start is a duel, or a team game that is rated.
	sides []side

	limit, halfTime record.Millis
	speed           int
	botFought       bool            // before the start
	early           []*record.Event // the frags before the start
	fragged         bool            // someone has fragged an opponent

	// lead is the first side's, just before this moment: the game charges a frag for being benched or moved.
	lead     int
	pause    pause
	opener   int          // the person who opened the server, or none
	setter   int          // the person who last set master aside, or none
	voters   []record.Who // for the next act of a vote
	straying []record.Who // see [trial.strays]

	incidents []model.Incident // of people, not yet of rows
	ruling    *ruling
	// claim is the side that loses unless its opponent comes back, or none: see [trial.checkGone].
	claim     int
	claimedAt record.Millis
	claimFor  model.Incident

	ending record.Ending
	sequel sequel
}

func try(r *record.Record) *trial {
	t := &trial{
		roll: newRoll(r), teamMode: model.Mode(r.Mode).Teams(),
		limit: r.Limit, speed: record.NormalSpeed, opener: none, setter: none, claim: none,
	}
	t.parts = make([]part, len(t.people))
	for i := range t.parts {
		t.parts[i] = part{
			side: none, startSide: none, actsFor: none, patron: none, sponsor: none, team: none, entered: never,
			lastKiller: record.Nobody, killerBefore: record.Nobody,
		}
	}
	for i := range r.Events {
		t.pass(r.Events[i].At)
		t.hear(i, &r.Events[i])
	}
	if !r.Final {
		t.pass(record.Start)
	}
	t.close()
	if t.ruling == nil {
		t.noteTimes()
	}
	return t
}

// open reports whether there are two sides, and the result is still to be settled.
func (t *trial) open() bool { return t.sides != nil && t.ruling == nil }

// pass lets the game's clock run to now.
func (t *trial) pass(now record.Millis) {
	if !t.started && now >= record.Start {
		t.setClock(record.Start)
		t.start()
	}
	if now > t.now && t.open() {
		t.noteLead()
		t.addStraying(now)
	}
	if now > t.now && t.open() {
		var away [2]record.Millis
		for s := range t.sides {
			away[s] = now - t.now - t.sides[s].advance(now)
		}
		if t.Final { // a record so far may have no spawns
			t.addAway(away, now)
		}
	}
	t.setClock(now)
}

func (t *trial) noteLead() { t.lead = t.scoreOf(0) - t.scoreOf(1) }

func (t *trial) scoreOf(s int) int {
	if t.teamMode {
		return t.teamScores[t.sides[s].team] - t.sides[s].discounted
	}
	return t.sides[s].score
}

// leadOf returns how far a side was ahead just before this moment.
func (t *trial) leadOf(s int) int {
	if s == 0 {
		return t.lead
	}
	return -t.lead
}

// hear takes in the event with index i.
func (t *trial) hear(i int, e *record.Event) {
	var before connection
	if e.Kind.Fields()&record.HasPlayer != 0 {
		before = t.conns[e.Player]
	}
	t.apply(e)
	switch e.Kind {
	case record.SetTeam, record.Play, record.Spectate, record.Leave, record.Spawn, record.Death:
		t.countIn(&before, -1)
		t.countIn(&t.conns[e.Player], +1)
	default:
	}
	t.note(e)
	if t.open() {
		t.weigh(i, e, &before)
	}
	if e.Kind != record.Vote && e.By == record.Voters {
		t.voters = nil
	}
}
