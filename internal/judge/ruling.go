package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// upset rules on an act that takes the match out of the players' hands. A side that does it loses,
// unless it was ahead; then nobody wins. If an outsider does it, the match is cut short.
func (t *trial) upset(by actor, kind model.IncidentKind, to int) {
	act := t.incident(kind, by.who, to)
	switch s, loser := by.side, t.absentLoser(by.side); {
	case loser != none:
		t.list(act)
		t.forfeitAway(loser)
	case s == none:
		t.cutShort(act)
	case t.leadOf(s) > 0, t.leadOf(s) == 0 && t.sides[1-s].wentAt != 0:
		// Level with a leaver, it would be the leaver who gained.
		t.rule(ruling{unrated: model.UnratedInterference}, act)
	default:
		t.forfeit(s, act)
	}
}

// absentLoser returns the side that loses for being away if the given one, or an outsider, ends the match now.
func (t *trial) absentLoser(acting int) int {
	if t.claim != none {
		return t.claim
	}
	for s := range t.sides {
		justRemoved := t.sides[s].playing == 0 && t.sides[s].wentAt == 0
		if s != acting && t.givenUp(s) && !justRemoved {
			return s
		}
	}
	if acting != none && t.sides[acting].wentAt != 0 {
		return acting
	}
	return none
}

// cutShort lets the score stand once half the time is played.
func (t *trial) cutShort(why model.Incident) {
	if t.now < t.halfTime {
		t.rule(ruling{unrated: model.UnratedCutShort}, why)
	} else {
		t.rule(ruling{result: byLead(t.lead)}, why)
	}
}

func (t *trial) forfeit(loser int, why model.Incident) {
	t.rule(ruling{result: [...]model.Result{model.Loss, model.Win}[loser], forfeit: true}, why)
}

// rule settles the match, for the reason that why gives.
func (t *trial) rule(r ruling, why model.Incident) {
	t.settle(r)
	at := slices.Index(t.incidents, why)
	if at < 0 {
		at, t.incidents = len(t.incidents), append(t.incidents, why)
	}
	t.incidents[at].Decisive = true
}

func (t *trial) settle(r ruling) {
	if r.at = t.now; t.claim != none {
		r.at = t.claimedAt
	}
	t.ruling = &r
	t.noteTimes()
}

// noteTimes fixes each person's team and their time on it. A contender's team is the one that they
// started on, so that no move escapes its loss.
func (t *trial) noteTimes() {
	for who := range t.people {
		p, part := &t.people[who], &t.parts[who]
		t.attend(p)
		part.team, part.played = p.longestTeam(), p.active
		if t.teamMode && part.startSide != none && !part.moved {
			part.team = t.sides[part.startSide].team
		}
		if t.teamMode && part.team != none {
			part.played = p.onTeam[part.team]
		}
	}
}

// end rules on a match that nothing has settled before its end.
func (t *trial) end(e *record.Event) {
	switch by := t.actor(e.By); t.ending {
	case record.MapChange:
		t.upset(by, model.IncidentChangedMap, none)
	case record.Forced:
		t.upset(by, model.IncidentForcedEnd, none)
	case record.Stopped:
		t.upset(actor{int(record.Server), none}, model.IncidentStopped, none)
	default:
		t.playedOut()
	}
}

// playedOut rules on a match that ran its course.
func (t *trial) playedOut() {
	t.noteLead()
	first, second := t.sides[0].wentAt, t.sides[1].wentAt
	switch {
	case t.claim != none:
		t.forfeitAway(t.claim)
	case first != 0 && (second == 0 || first < second):
		t.forfeitAway(0)
	case second != 0:
		t.forfeitAway(1)
	case t.beatenByOutsiders(0), t.beatenByOutsiders(1):
		t.settle(ruling{unrated: model.UnratedInterference})
	default:
		t.settle(ruling{result: byLead(t.lead)})
	}
}

// beatenByOutsiders reports whether a side lost by no more than the frags that outsiders took from it.
func (t *trial) beatenByOutsiders(s int) bool {
	return t.leadOf(s) < 0 && -t.leadOf(s) <= t.sides[s].harmed
}

func (t *trial) incident(kind model.IncidentKind, by, to int) model.Incident {
	return model.Incident{Kind: kind, At: int(t.now / record.Second), By: by, To: to}
}

// list keeps an incident for the match's page, and leaves room for the decisive one.
func (t *trial) list(i model.Incident) {
	if len(t.incidents) < model.MaxIncidents-1 {
		t.incidents = append(t.incidents, i)
	}
}

// sequel is what the next match showed of a match's sides.
type sequel struct {
	// across counts the pairs in which each side fragged the other, and within those of one side.
	across      [2]int
	within      int
	interrupted bool
}

func (t *trial) noteSequel(e *record.Event) {
	if e.Kind == record.Interrupted {
		t.sequel.interrupted = true
		return
	}
	switch by, victim := t.partOf(e.By), t.partOf(e.Player); {
	case by.side == none || victim.side == none || by == victim:
	case by.side == victim.side:
		t.sequel.within++
	default:
		t.sequel.across[by.side]++
	}
}

// warmUp returns why a match that a map change ended before half time is unrated, or Rated if the
// ruling stands. The game shuffles teams for each map, so a few frags within a side are allowed for.
func (t *trial) warmUp() model.Unrated {
	switch s := t.sequel; {
	case t.ending != record.MapChange || t.now >= t.halfTime:
	case min(s.across[0], s.across[1]) > 0 && 3*s.within < s.across[0]+s.across[1]:
		return model.UnratedWarmUp
	case s.interrupted:
		return model.UnratedCutShort
	}
	return model.Rated
}
