package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// How much of a long list a page shows.
const (
	mapsShown   = 20
	rivalsShown = 10
)

// Player returns a player's profile. The name's case does not matter.
func (l *League) Player(ctx context.Context, name string) (view.Profile, error) {
	return answer(ctx, l, func(r *reading) (view.Profile, error) {
		profiles, err := r.profiles(ctx, name)
		if err != nil {
			return view.Profile{}, err
		}
		return profiles[0], nil
	})
}

// profiles reads the figures of some players together, and shows each.
func (r *reading) profiles(ctx context.Context, names ...string) (_ []view.Profile, err error) {
	profiles, players := make([]view.Profile, len(names)), make([]model.Competitor, len(names))
	for i, name := range names {
		if profiles[i].Account, err = r.q.AccountByName(ctx, name); model.CodeOf(err) == model.NotFound {
			err = errNoPlayer(name)
		}
		if err != nil {
			return nil, err
		}
		players[i] = model.PlayerOf(profiles[i].Account.ID)
	}
	if err := r.loadStandingsAndTotals(ctx, players, collect(players, summary.CareerKey)...); err != nil {
		return nil, err
	}
	for i, player := range players {
		p := &profiles[i]
		if p.Career, err = r.career(ctx, player); err != nil {
			return nil, err
		}
		p.Timed = r.timed(player, model.AllTime).In(model.AnyMode)
		p.Weapons = summary.At[*summary.Career](r.summaries, summary.CareerKey(player)).Weapons
	}
	return profiles, nil
}

// career shows a player's or clan's figures. Its standings, totals and [summary.Career] must have been loaded.
func (r *reading) career(ctx context.Context, c model.Competitor) (view.Career, error) {
	career, totals := summary.At[*summary.Career](r.summaries, summary.CareerKey(c)), r.totalsOf(c)
	shown := view.Career{
		Totals: totals.In(model.AnyMode), LastPlayed: model.UnixTime(r.recent(c).LastPlayed),
		Modes: modeTotals(totals), Run: career.Run,
	}
	if career.Matches() != shown.Totals.Matches && r.damaged == nil {
		r.needsRebuild = true // Someone has deleted or edited figures, and there is no telling which others.
	}
	for _, standing := range r.standings[c] {
		rated := view.RatingHistory{Standing: r.rankedStanding(standing.Ladder, c.ID)}
		if chart := career.Chart(standing.Ladder); chart != nil {
			rated.Peak, rated.Points, rated.Run, rated.Openings = chart.Peak(), chart.Points, chart.Run, r.openings(c, chart)
		}
		shown.Ladders = append(shown.Ladders, rated)
	}
	maps, rivals := r.mapTotals(career, model.AnyMode), r.rivals(c, career)
	shown.Maps, shown.MapCount = first(maps, mapsShown), len(maps)
	shown.Rivals, shown.RivalCount = first(rivals, rivalsShown), len(rivals)
	for _, win := range career.BestWins {
		if name := r.nameOf(model.Competitor{Clan: c.Clan, ID: win.OpponentID}); name != "" {
			shown.BestWins = append(shown.BestWins, view.BestWin{BestWin: win, Name: name})
		}
	}
	var err error
	shown.Trophies, err = r.trophies(ctx, c)
	return shown, err
}

// openings returns where a chart starts in each period. It is the rating that a standing's change is measured from.
func (r *reading) openings(c model.Competitor, chart *summary.Chart) map[model.Period]int32 {
	openings := map[model.Period]int32{model.AllTime: chart.Start}
	for _, period := range [...]model.Period{model.Today, model.Week, model.Month} {
		if before, played := r.recent(c).Trend(chart.Ladder).RatingSince(period.Start(r.boards.today), r.boards.today); played {
			openings[period] = before
		}
	}
	return openings
}

// modeTotals lists the modes that were played, the most played first.
func modeTotals(byMode *model.TotalsByMode) (modes []view.ModeTotals) {
	for mode, totals := range byMode {
		if totals.Matches > 0 {
			modes = append(modes, view.ModeTotals{Mode: model.Mode(mode), Totals: totals})
		}
	}
	slices.SortStableFunc(modes, func(a, b view.ModeTotals) int { return cmp.Compare(b.Totals.Matches, a.Totals.Matches) })
	return modes
}

func subtotalMatches(t summary.Subtotal) int64 { return t.Matches }
