package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// fromRecord judges a match that [FromRecord] made.
func fromRecord(m *model.Match) model.Verdict {
	t := try(m.Record)
	people, rowOf := t.rows()
	v := model.Verdict{Unrated: t.unrated, Players: make([]model.PlayerVerdict, len(m.Players))}
	if m.Mode.Teams() {
		v.Teams = make([]model.Result, len(m.Teams))
	}
	if len(people) != len(m.Players) || m.Mode.Teams() && !slices.Equal(t.teams(), m.Teams) {
		v.Unrated = model.UnratedAmbiguous // the stored rows are not this record's
		return v
	}
	if !t.started {
		v.Unrated = model.UnratedCutShort
		return v
	}
	for row, who := range people {
		v.Players[row] = t.describe(m, who)
	}
	switch {
	case !t.Final:
		for row, who := range people {
			v.Players[row].Rated = v.Unrated == model.Rated && t.parts[who].contender && !t.parts[who].moved
		}
	case t.sides == nil || v.Unrated != model.Rated && t.gatecrashed():
		t.byScores(m, &v, people)
		return v
	default:
		t.byRuling(m, &v, people)
	}
	v.Incidents = t.incidentsByRow(rowOf)
	if v.Unrated == model.Rated {
		v.Ladder = ladderOf(m.Mode)
	}
	if v.Ladder == model.TeamLadder {
		findClans(m, &v, func(row int) bool { return t.parts[people[row]].contender && !t.parts[people[row]].moved })
	}
	return v
}

// describe fills in all of a player's verdict that does not depend on the result.
func (t *trial) describe(m *model.Match, who int) model.PlayerVerdict {
	p, part := &t.people[who], &t.parts[who]
	// Whoever joins an open server plays until they step out.
	looksIn := !part.contender && !part.fought && p.score.Flags == 0 && p.active < record.Start
	if !p.tookPart || looksIn && (t.Final || p.playing == 0) {
		return model.PlayerVerdict{Watcher: true}
	}
	pv := model.PlayerVerdict{Guest: part.contender && !p.bot && part.guest, Played: int(p.active / record.Second)}
	if team := part.team; t.teamMode {
		if team == none {
			team = p.longestTeam() // they entered after the ruling
		}
		if team != none {
			pv.Team = teamPlace(m.Teams, t.Teams[team])
		}
	}
	return pv
}

// gatecrashed reports whether others joined in what began as a duel, as they do on a public server.
func (t *trial) gatecrashed() bool {
	for i := range t.parts {
		if !t.parts[i].contender && t.parts[i].fought {
			return true
		}
	}
	return false
}

// byScores gives the results of an unrated match without two sides.
func (t *trial) byScores(m *model.Match, v *model.Verdict, people []int) {
	playedOut := t.ending == record.TimeUp || t.ending == record.ScoreLimit
	switch {
	case !playedOut && t.now < t.halfTime:
	case !t.teamMode:
		decideFrags(m, v, func(row int) bool { return m.Players[row].Presence == model.Playing })
	default:
		v.Teams = teamsByScore(m.Teams)
		for row, who := range people {
			if pv := &v.Players[row]; pv.Team != 0 {
				pv.Result = t.share(who, v.Teams[pv.Team-1], t.now)
			}
		}
	}
}

// share returns a player's part in their team's result.
func (t *trial) share(who int, result model.Result, length record.Millis) model.Result {
	p := &t.parts[who]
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

// byRuling gives the results of a match with two sides.
func (t *trial) byRuling(m *model.Match, v *model.Verdict, people []int) {
	why := cmp.Or(t.warmUp(), t.ruling.unrated)
	if !t.fragged && why != model.UnratedWarmUp {
		why = model.UnratedNoFrags
	}
	if why != model.Rated {
		v.Unrated = cmp.Or(v.Unrated, why)
		for i := range t.incidents {
			t.incidents[i].Decisive = t.incidents[i].Decisive && why == t.ruling.unrated
		}
		return
	}
	for s, result := range [...]model.Result{t.ruling.result, opposite(t.ruling.result)} {
		if t.teamMode {
			t.ruleTeam(m, v, people, s, result)
		}
		for row, who := range people {
			pv := &v.Players[row]
			if !t.teamMode && t.parts[who].side == s {
				pv.Result, pv.Rated = result, v.Unrated == model.Rated
			}
			pv.Forfeit = t.ruling.forfeit && pv.Result == model.Loss
		}
	}
}

func opposite(r model.Result) model.Result { return model.Win + model.Loss - r }

// ruleTeam shares a result out among those who played for a side.
func (t *trial) ruleTeam(m *model.Match, v *model.Verdict, people []int, s int, result model.Result) {
	place := teamPlace(m.Teams, t.Teams[t.sides[s].team])
	v.Teams[place-1] = result
	var helped, rated bool
	for row, who := range people {
		p, pv := &t.parts[who], &v.Players[row]
		if pv.Team != place || p.entered > t.ruling.at {
			continue
		}
		pv.Result = t.share(who, result, t.ruling.at)
		pv.Rated = pv.Result != model.NoResult && !p.guest && !p.moved
		// A draw can raise a rating too, so it is earned as a win is.
		pv.NoGain = pv.Rated && result == model.Draw && t.share(who, model.Win, t.ruling.at) == model.NoResult
		helped = helped || p.guest && (p.side == s || pv.Result != model.NoResult)
		rated = rated || pv.Rated
	}
	for row, who := range people {
		pv := &v.Players[row]
		if !rated && t.parts[who].startSide == s {
			// The other side's result must count, so these stand in, with nothing to gain.
			pv.Team, pv.Result, pv.Rated, pv.NoGain = place, result, true, true
		}
		pv.NoGain = pv.NoGain || helped && pv.Rated && pv.Team == place
	}
}

func (t *trial) incidentsByRow(rowOf []int) []model.Incident {
	row := func(who int) int {
		if who < 0 {
			return who
		}
		return rowOf[who] // none is also record.Nobody
	}
	for i := range t.incidents {
		t.incidents[i].By, t.incidents[i].To = row(t.incidents[i].By), row(t.incidents[i].To)
	}
	return t.incidents
}
