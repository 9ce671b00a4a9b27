package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Series are not stored. They are read from the snapshot, and so follow whatever changes the figures.

// Series returns the series that a match is a game of. A match that no longer counts leads to what is left of its series.
func (l *League) Series(ctx context.Context, matchID int64) (view.Series, error) {
	return answer(ctx, l, func(r *reading) (view.Series, error) {
		matches, err := r.showMatches(ctx, []int64{matchID})
		if err != nil || len(matches) == 0 {
			return view.Series{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no series %d", matchID))
		}
		series, err := r.seriesAround(ctx, matches[0])
		if series == nil {
			return view.Series{}, cmp.Or(err, model.Errorf(model.NotFound, "match %d is in no series: only games that count and fit a ladder are", matchID))
		}
		return *series, nil
	})
}

// Results returns those of the matches that count and fit a ladder, each with its series if that is notable. Last is the
// highest id that has been looked at: the figures may not have taken in all of them yet.
func (l *League) Results(ctx context.Context, ids []int64) (results []view.Match, last int64, err error) {
	results, err = answer(ctx, l, func(r *reading) ([]view.Match, error) {
		entered := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id > r.entered })
		if len(entered) == 0 {
			return nil, nil
		}
		last = slices.Max(entered)
		matches, err := r.showMatches(ctx, entered)
		matches = slices.DeleteFunc(matches, func(m view.Match) bool { return !m.Counted || m.Ladder == model.NoLadder })
		for i := 0; err == nil && i < len(matches); i++ {
			matches[i].Series, err = r.seriesOf(ctx, matches[i])
		}
		return matches, err
	})
	return results, last, err
}

// seriesOf returns the series that a match is a game of, or nil if there is none that is notable.
func (r *reading) seriesOf(ctx context.Context, m view.Match) (series *view.Series, err error) {
	if m.Counted {
		series, err = r.seriesAround(ctx, m)
	}
	if series == nil || !series.Notable() || !slices.ContainsFunc(series.Games, func(g view.SeriesGame) bool { return g.ID == m.ID }) {
		series = nil
	}
	return series, err
}

// seriesAround returns the series of a match's sides that has the match, or else the nearest game of theirs, or nil.
func (r *reading) seriesAround(ctx context.Context, m view.Match) (series *view.Series, err error) {
	pair, ok := pairOf(m)
	if !ok {
		return series, nil
	}
	var games []seriesGame
	if pair.kind == view.War {
		games = r.gamesBetweenClans(pair.sides[0][0], pair.sides[1][0])
	} else if games, err = r.gamesBetweenPlayers(ctx, pair.sides[0][0], pair.sides[1][0], m.EndedAt.Unix()); err != nil {
		return nil, err
	}
	run, at := nearestRun(games, m.ID, m.EndedAt.Unix())
	matches := []view.Match{m}
	if len(run) != 1 || run[0].id != m.ID {
		if matches, err = r.showMatches(ctx, collect(run, func(g seriesGame) int64 { return g.id })); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(matches, func(a, b view.Match) int { return cmp.Or(a.EndedAt.Compare(b.EndedAt), cmp.Compare(a.ID, b.ID)) })
	if played := pair.gamesAround(matches, at); len(played) > 0 {
		series = newSeries(pair.kind, played)
		// A series that any later game has followed is over, however recent.
		if last := games[len(games)-1]; last.id == played[len(played)-1].ID && r.mayGoOn(len(run), last.endedAt) {
			series.OpenUntil = series.EndedAt().Add(view.SeriesGap)
		}
	}
	return series, nil
}

// A pair is who plays a series: two clans, or the rated players of two sides.
type pair struct {
	kind view.SeriesKind
	// sides has rising ids, the side with the lowest first. shown is the same two as one match had them.
	sides [2][]int64
	shown [2]view.Side
}

// pairOf reports false for a match that fits no ladder.
func pairOf(m view.Match) (p pair, ok bool) {
	switch {
	case m.ClanMatch:
		p.kind = view.War
	case !m.Ladder.Duel():
		p.kind = view.TeamSeries
	}
	found := 0
	for _, side := range m.Sides {
		if ids := standFor(m, side); len(ids) > 0 && found < 2 {
			p.sides[found], p.shown[found] = ids, side
			found++
		}
	}
	if found == 2 && p.sides[0][0] > p.sides[1][0] {
		slices.Reverse(p.sides[:])
		slices.Reverse(p.shown[:])
	}
	return p, found == 2 && m.Ladder != model.NoLadder
}

// standFor returns the clan of a side in a clan match, and otherwise its rated players.
func standFor(m view.Match, side view.Side) (ids []int64) {
	if m.ClanMatch {
		if side.ClanForecast != nil {
			ids = append(ids, side.ClanForecast.ID)
		}
		return ids
	}
	for _, line := range side.Lines {
		if line.Forecast != nil {
			ids = append(ids, line.Forecast.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// gamesAround returns the matches on both sides of one, for as long as they are this pair's. A run is found
// by one player of each side, so in it a team may have changed.
func (p pair) gamesAround(matches []view.Match, at int) (games []view.SeriesGame) {
	for i, m := range matches {
		other, _ := pairOf(m)
		switch {
		case other.kind == p.kind && slices.EqualFunc(other.sides[:], p.sides[:], slices.Equal):
			games = append(games, view.SeriesGame{Match: m, Opponents: other.shown})
		case i > at:
			return games
		default:
			games = nil
		}
	}
	return games
}

func newSeries(kind view.SeriesKind, games []view.SeriesGame) *view.Series {
	s := &view.Series{Kind: kind, Games: games, Sides: [2]view.SeriesSide{sumSide(games, 0), sumSide(games, 1)}}
	if s.Sides[1].Wins > s.Sides[0].Wins {
		slices.Reverse(s.Sides[:])
		for i := range games {
			slices.Reverse(games[i].Opponents[:])
		}
	}
	return s
}

// mayGoOn reports whether a series of some games, the last of which ended at a time, can have another.
func (r *reading) mayGoOn(games int, endedAt int64) bool {
	return games < view.MaxSeriesGames && r.now.Unix() <= endedAt+seriesGap
}

// sumSide adds up one of the two sides. Guests and bots are left to the matches' own pages.
func sumSide(games []view.SeriesGame, which int) (sum view.SeriesSide) {
	places := map[int64]int{}
	for _, g := range games {
		side := g.Opponents[which]
		if sum.ClanTag = side.ClanTag; side.Result == model.Win {
			sum.Wins++
		}
		for _, line := range side.Lines {
			account := g.Players[line.Row].AccountID // A line has none once it is erased.
			if account == 0 {
				continue
			}
			if _, met := places[account]; !met {
				places[account], sum.Players = len(sum.Players), append(sum.Players, view.SeriesPlayer{Line: line})
			}
			sum.Players[places[account]].Totals.Add(line.Totals(line.Result))
			sum.Totals.Add(line.Totals(line.Result))
		}
	}
	slices.SortStableFunc(sum.Players, func(a, b view.SeriesPlayer) int { return cmp.Compare(b.Totals.Frags, a.Totals.Frags) })
	return sum
}
