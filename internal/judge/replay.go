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
	// otherTeamLimit is how long in all a contender who reconnects may be on the opposing team.
	otherTeamLimit = 20 * record.Second
	// loginGrace is how long after entering play someone may take to log in.
	loginGrace = record.Start
	// usualLimit stands in for the time limit of a match that has none.
	usualLimit = 10 * record.Minute

	// never is a time after all others.
	never = record.MaxTime + 1
)

// replay applies the rules to a record, one event at a time. If the start has two sides, the first
// event that settles the match makes the decision, and nothing after it changes that. Any other
// match goes by its final scores.
type replay struct {
	roster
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

	// lead is the first side's, without the suicide at this very moment, if any: see [replay.scored].
	lead         int
	suicideAt    record.Millis
	pause        pause
	opener       int          // the person who opened the server, or none
	lastMaster   int          // the person who last gave master up or left with it, or none
	privileged   []bool       // by connection
	voters       []record.Who // for the next act of a vote
	onOtherTeams []record.Who // see [replay.onOtherTeam]

	incidents []model.Incident // of people, not yet of rows
	decision  *decision
	// pendingLoser is the side that loses unless its opponent comes back, or none: see [replay.checkGone].
	pendingLoser int
	pendingSince record.Millis
	pendingWhy   model.Incident

	ending    record.Ending
	nextMatch nextMatch
}

func replayRecord(r *record.Record) *replay {
	rp := &replay{
		roster: newRoster(r), teamMode: model.Mode(r.Mode).Teams(),
		limit: r.Limit, speed: record.NormalSpeed, opener: none, lastMaster: none, pendingLoser: none,
	}
	rp.parts, rp.privileged = make([]part, len(rp.people)), make([]bool, len(rp.conns))
	for i := range rp.parts {
		rp.parts[i] = part{
			side: none, startSide: none, actsFor: none, masterFrom: none, letInBy: none, team: none, entered: never,
			lastKiller: record.Nobody, killerBefore: record.Nobody,
		}
	}
	for i := range r.Events {
		rp.pass(r.Events[i].At)
		rp.take(i, &r.Events[i])
	}
	if !r.Final {
		rp.pass(record.Start)
	}
	rp.close()
	if rp.decision == nil {
		rp.noteTimes()
	}
	return rp
}

// open reports whether there are two sides, and the result is still to be settled.
func (rp *replay) open() bool { return rp.sides != nil && rp.decision == nil }

// pass lets the game's clock run to now.
func (rp *replay) pass(now record.Millis) {
	if !rp.started && now >= record.Start {
		rp.setClock(record.Start)
		rp.start()
	}
	if now > rp.now && rp.open() {
		rp.noteLead()
		rp.addOtherTeamTime(now)
	}
	if now > rp.now && rp.open() {
		var away [2]record.Millis
		for s := range rp.sides {
			away[s] = now - rp.now - rp.sides[s].advance(now)
		}
		if rp.Final { // a record so far may have no spawns
			rp.addAway(away, now)
		}
	}
	rp.setClock(now)
}

func (rp *replay) noteLead() { rp.lead = rp.scoreOf(0) - rp.scoreOf(1) }

// scored brings the lead up to date after a Death or a TeamScore event. A suicide waits for the clock
// to move, as it may be the game's charge for an act that is about to be judged.
func (rp *replay) scored(e *record.Event) {
	if e.Kind == record.Death {
		if rp.suicideAt = 0; e.By == e.Player {
			rp.suicideAt = e.At
		}
	}
	if rp.suicideAt != e.At && rp.teamMode == (e.Kind == record.TeamScore) {
		rp.noteLead()
	}
}

func (rp *replay) scoreOf(s int) int {
	if rp.teamMode {
		return rp.teamScores[rp.sides[s].team] - rp.sides[s].discounted
	}
	return rp.sides[s].score
}

// leadOf returns how far a side is ahead.
func (rp *replay) leadOf(s int) int {
	if s == 0 {
		return rp.lead
	}
	return -rp.lead
}

// take follows the event with index i.
func (rp *replay) take(i int, e *record.Event) {
	var before connection
	if e.Kind.Fields()&record.HasPlayer != 0 {
		before = rp.conns[e.Player]
	}
	rp.apply(e)
	switch e.Kind {
	case record.SetTeam, record.Play, record.Spectate, record.Leave, record.Spawn, record.Death:
		rp.countIn(&before, -1)
		rp.countIn(&rp.conns[e.Player], +1)
	default:
	}
	rp.note(e)
	if rp.open() {
		rp.applyRules(i, e, &before)
	}
	if e.Kind != record.Vote && e.By == record.Voters {
		rp.voters = nil
	}
}
