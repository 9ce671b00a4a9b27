package league

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/view"
)

// upsetChance is the most that a winner may have been given for the win to be an upset.
const upsetChance = 0.35

// showMatch gives a match its names and sides. It decides nothing: all results are the verdict's.
func (r *reading) showMatch(m model.JudgedMatch) view.Match {
	m.Match = r.hidings.applyTo(m.Match)
	shown := view.Match{
		Match: *m.Match, Kind: kindOf(m.Mode, m.Verdict.Players), Ladder: m.Verdict.Ladder, ClanMatch: m.Verdict.ClanMatch,
		Counted: m.Effect.Counted, Unrated: m.Effect.Unrated, Lines: make([]view.Line, len(m.Players)),
	}
	if server := r.servers.at(m.ServerID); server != nil {
		shown.ServerName = server.Name
	}
	for i := range m.Players {
		shown.Lines[i] = r.showLine(&m, i)
	}
	shown.Incidents = collect(m.Verdict.Incidents, func(i model.Incident) view.Incident {
		return view.Incident{Incident: i, Text: i.Sentence(func(player int) string { return shown.Lines[player].MarkedName() })}
	})
	if m.Mode.Teams() {
		r.addTeams(&shown, &m)
		return shown
	}
	slices.SortStableFunc(shown.Lines, func(a, b view.Line) int { return cmp.Compare(lineOrder(a), lineOrder(b)) })
	for i, line := range shown.Lines {
		shown.Lines[i].Place = i
		// Someone who only looked in on a duel is no third side.
		if !line.Watcher && (line.Result != model.NoResult || line.Presence != model.Spectating) {
			shown.Sides = append(shown.Sides, newSide(&m, line.Name, line.Frags, line.Result, shown.Lines[i:i+1]))
		}
	}
	return shown
}

func (r *reading) showLine(m *model.JudgedMatch, i int) view.Line {
	p, v := m.Players[i], m.Verdict.Players[i]
	line := view.Line{Participant: p, Place: i, Row: i, Name: p.Nick, Result: v.Result, Watcher: v.Watcher, Forfeit: v.Forfeit}
	if v.Team != 0 {
		line.Team = m.Teams[v.Team-1].Name
	}
	if p.AccountID == 0 {
		for _, e := range r.accounts.Erasing() {
			line.Nick, line.Name = e.Nick(line.Nick), e.Nick(line.Name)
		}
		return line
	}
	line.Forecast, line.ClanTag = m.Effect.Players.Of(p.AccountID), r.clans.at(p.ClanID).Tag
	if line.Name = r.nameOf(model.PlayerOf(p.AccountID)); line.Name == "" {
		line.AccountID, line.Gone, line.Name, line.Nick = 0, true, view.GonePlayer, ""
	}
	return line
}

// resultOrder puts winners first, and those without a result last.
func resultOrder(r model.Result) int {
	return [...]int{model.Win: 0, model.Draw: 1, model.Loss: 2, model.NoResult: 3}[r]
}

func lineOrder(line view.Line) int {
	if line.Watcher {
		return resultOrder(model.NoResult) + 1
	}
	return resultOrder(line.Result)
}

func (r *reading) addTeams(shown *view.Match, m *model.JudgedMatch) {
	for t, team := range m.Teams {
		var lines []view.Line
		for i, v := range m.Verdict.Players {
			if v.Team == t+1 && !v.Watcher {
				lines = append(lines, shown.Lines[i])
			}
		}
		result := model.NoResult
		if t < len(m.Verdict.Teams) {
			result = m.Verdict.Teams[t]
		}
		side := newSide(m, team.Name, team.Score, result, lines)
		side.Outright = team.Outright()
		if t < len(m.Verdict.Clans) {
			side.ClanTag, side.ClanForecast = r.clans.at(m.Verdict.Clans[t]).Tag, m.Effect.Clans.Of(m.Verdict.Clans[t])
		}
		shown.Sides = append(shown.Sides, side)
	}
	slices.SortStableFunc(shown.Sides, func(a, b view.Side) int { return cmp.Compare(resultOrder(a.Result), resultOrder(b.Result)) })
	if m.Verdict.ClanMatch {
		shown.ClansUnrated = m.Effect.ClansUnrated()
	}
}

func newSide(m *model.JudgedMatch, name string, score int, result model.Result, lines []view.Line) view.Side {
	side := view.Side{Name: name, Score: score, Result: result, Lines: lines}
	var rated, before, after, chance float64
	for _, line := range lines {
		side.Totals.Add(line.Totals(line.Result))
		if f := line.Forecast; f != nil {
			rated, before, after, chance = rated+1, before+float64(f.Before), after+float64(f.After), f.WinChance
		}
	}
	if rated > 0 {
		side.Forecast = &model.Forecast{WinChance: chance, Before: rating.Round(before / rated), After: rating.Round(after / rated)}
		side.Upset = result == model.Win && chance <= upsetChance && !m.Void
	}
	return side
}
