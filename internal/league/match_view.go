package league

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/view"
)

// upsetChance is the most that a winner may have been given for the win to be an upset.
const upsetChance = 0.35

// matchView shows a match whose ruling is loaded. names has those of its accounts.
func (r *reading) matchView(m *model.Match, names map[int64]string) view.Match {
	ruling := model.SheetAt[*model.Ruling](r.sheets, model.MatchRuling.Of(m.ID))
	shown := view.Match{Match: *m}
	var ranked bool
	if server := r.servers[m.ServerID]; server != nil {
		shown.ServerName, ranked = server.Name, server.Ranked
	}
	shown.Counted, shown.Unrated = stats.Exclusion(m, ranked) == model.Rated, stats.WhyUnrated(m, ranked, ruling)

	shown.Lines = collect(m.Players, func(p model.Participant) view.Line {
		if p.AccountID == 0 {
			return view.Line{Participant: p, Name: p.Nick}
		}
		return view.Line{Participant: p, Name: names[p.AccountID], ClanTag: r.clans.at(p.ClanID).Tag, Forecast: forecastOf(ruling.Players, p.AccountID)}
	})
	if !m.Mode.Teams() {
		for i, line := range shown.Lines {
			// Someone who only looked in on a duel is no third side.
			if line.Result != model.NoResult || line.Presence != model.Spectating {
				shown.Sides = append(shown.Sides, newSide(line.Name, line.Frags, shown.Lines[i:i+1]))
			}
		}
		return shown
	}
	for _, team := range m.Teams {
		side := newSide(team.Name, team.Score, slices.DeleteFunc(slices.Clone(shown.Lines), func(l view.Line) bool {
			return l.Team != team.Name || l.Presence != model.Playing
		}))
		side.Result = stats.TeamResult(m, team) // also of a team that everyone has left
		if m.ClanMatch {
			side.ClanTag, side.ClanForecast = side.Lines[0].ClanTag, forecastOf(ruling.Clans, side.Lines[0].ClanID)
		}
		shown.Sides = append(shown.Sides, side)
	}
	return shown
}

func newSide(name string, score int, lines []view.Line) view.Side {
	side := view.Side{Name: name, Score: score, Lines: lines}
	var before, after float64
	for _, line := range lines {
		side.Totals.Add(line.Totals(line.Result))
		side.Result = line.Result
		if f := line.Forecast; f != nil {
			before, after = before+float64(f.Before), after+float64(f.After)
		}
	}
	if n := float64(len(lines)); n > 0 && lines[0].Forecast != nil {
		side.Forecast = &model.Forecast{WinChance: lines[0].Forecast.WinChance, Before: rating.Round(before / n), After: rating.Round(after / n)}
		side.Upset = side.Result == model.Win && side.Forecast.WinChance <= upsetChance
	}
	return side
}

func forecastOf(forecasts []model.Forecast, id int64) *model.Forecast {
	if at := slices.IndexFunc(forecasts, func(f model.Forecast) bool { return f.ID == id }); at >= 0 {
		return &forecasts[at]
	}
	return nil
}
