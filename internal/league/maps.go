package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Maps returns a page of the maps that have counted matches in the query's mode and period.
func (l *League) Maps(ctx context.Context, query view.MapQuery) (model.Page[view.MapRow], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.MapRow], error) {
		ranking, err := newRanking(query.Paging)
		if err := cmp.Or(err, checkMode(query.Mode)); err != nil {
			return model.Page[view.MapRow]{}, err
		}
		var rows []view.MapRow
		for id, usage := range r.boards.mapUsage.all() {
			if row := r.mapRow(id, *usage, query); row.Matches > 0 && row.Name != "" && r.hiddenMaps[id] == "" {
				rows = append(rows, row)
			}
		}
		slices.SortFunc(rows, func(a, b view.MapRow) int { return cmp.Compare(a.Name, b.Name) })
		for i, row := range rows {
			value := row.Matches
			switch query.Order {
			case view.MapsByPlayers:
				value = row.Players
			case view.MapsByLast:
				value = row.LastPlayed.Unix()
			case view.MapsByName:
				value = 0
			case view.MapsByMatches:
			}
			ranking.offer(int64(i), float64(value))
		}
		return fill(ranking.page(), func(p place) view.MapRow { return rows[p.id] }), nil
	})
}

func (r *reading) mapRow(id int64, usage *summary.Usage, query view.MapQuery) view.MapRow {
	row := view.MapRow{Name: r.maps.at(id), Players: usage.Players, LastPlayed: model.UnixTime(usage.LastPlayed)}
	byMode := usage.Between(query.Period.Start(r.boards.today), r.boards.today)
	var best int64
	for mode := range model.Mode(model.ModeCount) {
		if n := byMode[mode].Matches; query.Mode == model.AnyMode || query.Mode == mode {
			if row.Matches += n; n > best {
				best, row.MainMode = n, mode
			}
		}
	}
	return row
}

// Map returns a map's profile. The name's case does not matter.
func (l *League) Map(ctx context.Context, name string) (view.MapProfile, error) {
	return answer(ctx, l, func(r *reading) (view.MapProfile, error) {
		id, err := r.mapID(name)
		if err != nil {
			return view.MapProfile{}, err
		}
		wins := func(t summary.Subtotal) int64 { return t.Wins }
		activity, shown, err := r.activity(ctx, summary.MapActivity.Of(id), usageOf(&r.boards.mapUsage, id), wins)
		if err != nil {
			return view.MapProfile{}, err
		}
		shown.MinMatches = summary.MinMapMatches
		return view.MapProfile{Name: r.maps.at(id), Activity: shown, HighScores: r.highScores(activity)}, nil
	})
}

// highScores shows a map's best score of each kind, by mode. That of someone banned passes to the next best.
func (r *reading) highScores(activity *summary.Activity) (shown []view.HighScore) {
	for _, scores := range activity.HighScores {
		if at := slices.IndexFunc(scores.Best, func(s summary.HighScore) bool { return !r.hidden.has(s.AccountID) }); at >= 0 {
			best := scores.Best[at]
			shown = append(shown, view.HighScore{
				Mode: scores.Mode, Flags: scores.Flags, Value: best.Value, MatchID: best.MatchID, Name: r.nameOf(model.PlayerOf(best.AccountID)),
			})
		}
	}
	slices.SortStableFunc(shown, func(a, b view.HighScore) int { return cmp.Compare(a.Mode, b.Mode) })
	return shown
}
