package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// Worth reports whether a record holds a match to store: it reached the start, and a human played
// then or later. Like the others here, it needs a record that has passed its Check.
func Worth(r *record.Record) bool {
	return slices.ContainsFunc(rosterOf(r).people, func(p person) bool { return p.tookPart && !p.bot })
}

// Rows returns for each of a record's connections its index in the Players of [FromRecord], or -1.
func Rows(r *record.Record) []int {
	ro := rosterOf(r)
	_, rowOf := ro.rows()
	rows := make([]int, len(ro.conns))
	for i, c := range ro.conns {
		rows[i] = rowOf[c.person]
	}
	return rows
}

// FromRecord makes a match of a record, final or so far, whose accounts are set. There is a row
// for each account, guest and bot that played at the start or later, and for each watcher who acted
// on the match. The rows must stay in their order.
func FromRecord(r *record.Record) *model.Match {
	ro := rosterOf(r)
	people, _ := ro.rows()
	m := &model.Match{
		Mode: model.Mode(r.Mode), Map: r.Map, Evidence: model.Recorded, Record: r,
		MasterMode: ro.masterMode, Players: make([]model.Participant, len(people)),
	}
	for row, who := range people {
		p := &ro.people[who]
		score := model.Score{Frags: p.score.Frags, Deaths: p.score.Deaths, Damage: p.score.Damage, ShotDamage: p.score.ShotDamage, Flags: p.score.Flags}
		m.Players[row] = model.Participant{
			AccountID: p.account, Bot: p.bot, Nick: p.nick, Presence: p.presence(),
			Score: score, Teamkills: p.score.Teamkills, Accuracy: score.Percent(),
		}
		if team := p.longestTeam(); m.Mode.Teams() && p.tookPart && team != none {
			m.Players[row].Team = r.Teams[team]
		}
	}
	if m.Mode.Teams() {
		m.Teams = ro.teams()
	}
	return m
}

// teams returns those that scored, or that someone was on at the start or later, best first.
func (ro *roster) teams() []model.Team {
	var teams []model.Team
	for team, name := range ro.Teams {
		if ro.teamScores[team] != 0 || ro.teamPlayed[team] {
			teams = append(teams, model.Team{Name: name, Score: ro.teamScores[team]})
		}
	}
	slices.SortStableFunc(teams, func(a, b model.Team) int { return cmp.Compare(b.Score, a.Score) })
	return teams
}
