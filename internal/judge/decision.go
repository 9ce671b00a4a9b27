package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// interfere judges an act that takes the match out of the players' hands. A side that does it loses,
// unless it was ahead; then nobody wins. If an outsider does it, the match is cut short.
func (rp *replay) interfere(by actor, kind model.IncidentKind, to int) {
	act := rp.incident(kind, by.who, to)
	switch s, loser := by.side, rp.absentLoser(by.side); {
	case loser != none:
		rp.list(act)
		rp.forfeitAway(loser)
	case s == none:
		rp.cutShort(act)
	case rp.leadOf(s) > 0, rp.leadOf(s) == 0 && rp.sides[1-s].wentAt != 0:
		// Level with a leaver, it would be the leaver who gained.
		rp.decide(decision{unrated: model.UnratedInterference}, act)
	default:
		rp.forfeit(s, act)
	}
}

// absentLoser returns the side that loses for being away if the given one, or an outsider, ends the match now.
func (rp *replay) absentLoser(acting int) int {
	if rp.pendingLoser != none {
		return rp.pendingLoser
	}
	for s := range rp.sides {
		justRemoved := rp.sides[s].playing == 0 && rp.sides[s].wentAt == 0
		if s != acting && rp.givenUp(s) && !justRemoved {
			return s
		}
	}
	if acting != none && rp.sides[acting].wentAt != 0 {
		return acting
	}
	return none
}

// cutShort lets the score stand once half the time is played.
func (rp *replay) cutShort(why model.Incident) {
	if rp.now < rp.halfTime {
		rp.decide(decision{unrated: model.UnratedCutShort}, why)
	} else {
		rp.decide(decision{result: byLead(rp.lead)}, why)
	}
}

func (rp *replay) forfeit(loser int, why model.Incident) {
	rp.decide(decision{result: [...]model.Result{model.Loss, model.Win}[loser], forfeit: true}, why)
}

// decide settles the match, for the reason that why gives.
func (rp *replay) decide(r decision, why model.Incident) {
	rp.settle(r)
	at := slices.Index(rp.incidents, why)
	if at < 0 {
		at, rp.incidents = len(rp.incidents), append(rp.incidents, why)
	}
	rp.incidents[at].Decisive = true
}

func (rp *replay) settle(r decision) {
	if r.at = rp.now; rp.pendingLoser != none {
		r.at = rp.pendingSince
	}
	r.scores = [2]int{rp.scoreOf(0), rp.scoreOf(1)}
	rp.decision = &r
	rp.noteTimes()
}

// noteTimes fixes each person's team and their time on it. A contender's team is the one that they
// started on, so that no move escapes its loss.
func (rp *replay) noteTimes() {
	for who := range rp.people {
		p, part := &rp.people[who], &rp.parts[who]
		rp.attend(p)
		part.team, part.played = p.longestTeam(), p.active
		if rp.teamMode && part.startSide != none && !part.moved {
			part.team = rp.sides[part.startSide].team
		}
		if rp.teamMode && part.team != none {
			part.played = p.onTeam[part.team]
		}
	}
}

// end judges a match that nothing has settled before its end.
func (rp *replay) end(e *record.Event) {
	switch by := rp.actor(e.By); rp.ending {
	case record.MapChange:
		rp.interfere(by, model.IncidentChangedMap, none)
	case record.Forced:
		rp.interfere(by, model.IncidentForcedEnd, none)
	case record.Stopped:
		rp.interfere(actor{int(record.Server), none}, model.IncidentStopped, none)
	default:
		rp.playedOut()
	}
}

// playedOut judges a match that ran its course.
func (rp *replay) playedOut() {
	rp.noteLead()
	first, second := rp.sides[0].wentAt, rp.sides[1].wentAt
	switch {
	case rp.pendingLoser != none:
		rp.forfeitAway(rp.pendingLoser)
	case first != 0 && (second == 0 || first < second):
		rp.forfeitAway(0)
	case second != 0:
		rp.forfeitAway(1)
	case rp.beatenByOutsiders(0), rp.beatenByOutsiders(1):
		rp.settle(decision{unrated: model.UnratedInterference})
	default:
		rp.settle(decision{result: byLead(rp.lead)})
	}
}

// beatenByOutsiders reports whether a side lost by no more than the frags that outsiders took from it.
func (rp *replay) beatenByOutsiders(s int) bool {
	return rp.leadOf(s) < 0 && -rp.leadOf(s) <= rp.sides[s].outsideFrags
}

func (rp *replay) incident(kind model.IncidentKind, by, to int) model.Incident {
	return model.Incident{Kind: kind, At: int(rp.now / record.Second), By: by, To: to}
}

// list keeps an incident for the match's page, and leaves room for the decisive one.
func (rp *replay) list(i model.Incident) {
	if len(rp.incidents) < model.MaxIncidents-1 {
		rp.incidents = append(rp.incidents, i)
	}
}

// nextMatch is what the next match showed of a match's sides.
type nextMatch struct {
	// across counts the pairs in which each side fragged the other, and within those of one side.
	across      [2]int
	within      int
	interrupted bool
}

func (rp *replay) noteNextMatch(e *record.Event) {
	if e.Kind == record.Interrupted {
		rp.nextMatch.interrupted = true
		return
	}
	switch by, victim := rp.partOf(e.By), rp.partOf(e.Player); {
	case by.side == none || victim.side == none || by == victim:
	case by.side == victim.side:
		rp.nextMatch.within++
	default:
		rp.nextMatch.across[by.side]++
	}
}

// warmUp returns why a match that a map change ended before half time is unrated, or Rated if the
// decision stands. The game shuffles teams for each map, so a few frags within a side are allowed for.
func (rp *replay) warmUp() model.Unrated {
	switch s := rp.nextMatch; {
	case rp.ending != record.MapChange || rp.now >= rp.halfTime:
	case min(s.across[0], s.across[1]) > 0 && 3*s.within < s.across[0]+s.across[1]:
		return model.UnratedWarmUp
	case s.interrupted:
		return model.UnratedCutShort
	}
	return model.Rated
}
