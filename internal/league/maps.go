package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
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
		for id := int64(1); id <= r.maps.last(); id++ {
			if row := r.mapRow(id, query); row.Matches > 0 {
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

func (r *reading) mapRow(id int64, query view.MapQuery) view.MapRow {
	card := r.boards.card(model.MapCard.Of(id))
	row := view.MapRow{Name: r.maps.at(id), Players: card.Players, LastPlayed: model.UnixTime(card.LastPlayed)}
	byMode := card.ByMode(query.Period.Start(r.boards.today))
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

// Map returns a map's profile.
func (l *League) Map(ctx context.Context, name string) (view.MapProfile, error) {
	return answer(ctx, l, func(r *reading) (view.MapProfile, error) {
		id, err := r.mapID(name)
		if err != nil {
			return view.MapProfile{}, err
		}
		v, accounts, err := r.venue(ctx, model.MapVenue.Of(id))
		if err != nil {
			return view.MapProfile{}, err
		}
		profile := view.MapProfile{
			Name:     name,
			Activity: r.venueView(r.boards.card(model.MapCard.Of(id)), v, accounts, func(t model.Tally) int64 { return t.Wins }),
			Feats:    collect(v.Feats, func(f model.Feat) view.HighScore { return view.HighScore{Feat: f, Name: accounts[f.AccountID].Name} }),
		}
		profile.MinMatches = stats.MinMapMatches
		slices.SortStableFunc(profile.Feats, func(a, b view.HighScore) int { return cmp.Compare(a.Mode, b.Mode) })
		return profile, nil
	})
}
