package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// fromRecord judges a match that [FromRecord] made.
func fromRecord(m *model.Match) model.Verdict {
	rp := replayRecord(m.Record)
	people, rowOf := rp.rows()
	v := model.Verdict{Unrated: rp.unrated, Players: make([]model.PlayerVerdict, len(m.Players))}
	if m.Mode.Teams() {
		v.Teams = make([]model.Result, len(m.Teams))
	}
	if len(people) != len(m.Players) || m.Mode.Teams() && !slices.Equal(rp.teams(), m.Teams) {
		v.Unrated = model.UnratedAmbiguous // the stored rows are not this record's
		return v
	}
	if !rp.started {
		v.Unrated = model.UnratedCutShort
		return v
	}
	for row, who := range people {
		v.Players[row] = rp.describe(m, who)
	}
	switch {
	case !rp.Final:
		for row, who := range people {
			v.Players[row].Rated = v.Unrated == model.Rated && rp.parts[who].contender && !rp.parts[who].moved
		}
	case rp.sides == nil || v.Unrated != model.Rated && rp.othersJoinedIn():
		rp.byScores(m, &v, people)
		return v
	default:
		rp.byDecision(m, &v, people)
	}
	v.Incidents = rp.incidentsByRow(rowOf)
	if v.Unrated == model.Rated {
		v.Ladder = LadderOf(m.Mode)
		v.Margin = rp.margin(m, &v)
	}
	if v.Ladder == model.TeamLadder {
		findClans(m, &v, func(row int) bool { return rp.parts[people[row]].contender && !rp.parts[people[row]].moved })
	}
	return v
}

// describe fills in all of a player's verdict that does not depend on the result.
func (rp *replay) describe(m *model.Match, who int) model.PlayerVerdict {
	p, part := &rp.people[who], &rp.parts[who]
	// Whoever joins an open server plays until they step out.
	looksIn := !part.contender && !part.fought && p.score.Flags == 0 && p.active < record.Start
	if !p.tookPart || looksIn && (rp.Final || p.playing == 0) {
		return model.PlayerVerdict{Watcher: true}
	}
	pv := model.PlayerVerdict{Guest: part.contender && !p.bot && part.guest, Played: int(p.active / record.Second)}
	if team := part.team; rp.teamMode {
		if team == none {
			team = p.longestTeam() // they entered after the decision
		}
		if team != none {
			pv.Team = teamPlace(m.Teams, rp.Teams[team])
		}
	}
	return pv
}

// othersJoinedIn reports whether others joined in what began as a duel, as they do on a public server.
func (rp *replay) othersJoinedIn() bool {
	for i := range rp.parts {
		if !rp.parts[i].contender && rp.parts[i].fought {
			return true
		}
	}
	return false
}

// byScores gives the results of an unrated match without two sides.
func (rp *replay) byScores(m *model.Match, v *model.Verdict, people []int) {
	playedOut := rp.ending == record.TimeUp || rp.ending == record.ScoreLimit
	switch {
	case !playedOut && rp.now < rp.halfTime:
	case !rp.teamMode:
		decideFrags(m, v, func(row int) bool { return m.Players[row].Presence == model.Playing })
	default:
		v.Teams = teamsByScore(m.Teams)
		for row, who := range people {
			if pv := &v.Players[row]; pv.Team != 0 {
				pv.Result = rp.share(who, v.Teams[pv.Team-1], rp.now)
			}
		}
	}
}

// share returns a player's part in their team's result.
func (rp *replay) share(who int, result model.Result, length record.Millis) model.Result {
	p := &rp.parts[who]
	return shareOf(result, p.contender, int64(p.played), int64(length))
}

// shareOf returns the part in a team's result of someone who played so much of a match. A contender
// always shares a loss, and a win after two thirds. A late joiner shares either after one third.
func shareOf(result model.Result, contender bool, played, length int64) model.Result {
	if contender && result == model.Win && 3*played < 2*length || !contender && 3*played < length {
		return model.NoResult
	}
	return result
}

// byDecision gives the results of a match with two sides.
func (rp *replay) byDecision(m *model.Match, v *model.Verdict, people []int) {
	why := cmp.Or(rp.warmUp(), rp.decision.unrated)
	if !rp.fragged && why != model.UnratedWarmUp {
		why = model.UnratedNoFrags
	}
	if why != model.Rated {
		v.Unrated = cmp.Or(v.Unrated, why)
		for i := range rp.incidents {
			rp.incidents[i].Decisive = rp.incidents[i].Decisive && why == rp.decision.unrated
		}
		return
	}
	for s, result := range [...]model.Result{rp.decision.result, rp.decision.result.Opposite()} {
		if rp.teamMode {
			rp.shareTeamResult(m, v, people, s, result)
		}
		for row, who := range people {
			pv := &v.Players[row]
			if !rp.teamMode && rp.parts[who].side == s {
				pv.Result, pv.Rated = result, v.Unrated == model.Rated
			}
			pv.Forfeit = rp.decision.forfeit && pv.Result == model.Loss
		}
	}
}

// shareTeamResult shares a result out among those who played for a side.
func (rp *replay) shareTeamResult(m *model.Match, v *model.Verdict, people []int, s int, result model.Result) {
	place := teamPlace(m.Teams, rp.Teams[rp.sides[s].team])
	v.Teams[place-1] = result
	var helped, rated bool
	for row, who := range people {
		p, pv := &rp.parts[who], &v.Players[row]
		if pv.Team != place || p.entered > rp.decision.at {
			continue
		}
		pv.Result = rp.share(who, result, rp.decision.at)
		pv.Rated = pv.Result != model.NoResult && !p.guest && !p.moved
		pv.Missed = missed(result, int64(p.entered), int64(p.played), int64(rp.decision.at))
		// A draw can raise a rating too, so it is earned as a win is.
		pv.NoGain = pv.Rated && result == model.Draw && rp.share(who, model.Win, rp.decision.at) == model.NoResult
		helped = helped || p.guest && (p.side == s || pv.Result != model.NoResult)
		rated = rated || pv.Rated
	}
	for row, who := range people {
		pv := &v.Players[row]
		if !rated && rp.parts[who].startSide == s {
			// The other side's result must count, so these stand in, with nothing to gain.
			pv.Team, pv.Result, pv.Rated, pv.NoGain = place, result, true, true
		}
		pv.NoGain = pv.NoGain || helped && pv.Rated && pv.Team == place
	}
}

func (rp *replay) incidentsByRow(rowOf []int) []model.Incident {
	row := func(who int) int {
		if who < 0 {
			return who
		}
		return rowOf[who] // none is also record.Nobody
	}
	for i := range rp.incidents {
		rp.incidents[i].By, rp.incidents[i].To = row(rp.incidents[i].By), row(rp.incidents[i].To)
	}
	return rp.incidents
}
