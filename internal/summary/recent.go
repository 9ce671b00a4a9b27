package summary

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// trendLength is the number of latest results that a [Trend] keeps.
const trendLength = 5

// Recent is the little that lists and boards need of a player's or clan's latest matches.
type Recent struct {
	// LastPlayed is, for a clan, the last match of any member.
	LastPlayed int64
	// Days covers at least the last model.RecentDays of play, oldest first.
	Days   []DayTotals
	Trends []Trend
	// Timing is kept for players only.
	Timing Timing
}

// DayTotals is one day's totals in one mode.
type DayTotals struct {
	Day  model.Day
	Mode model.Mode
	model.Totals
}

// Trend is where a rating has been heading.
type Trend struct {
	Ladder model.Ladder
	// Form holds the latest results, oldest first.
	Form []model.Result
	// Openings covers at least the last model.RecentDays of play, oldest first.
	Openings []Opening
}

// Opening is the rating before a day's first game.
type Opening struct {
	Day    int64
	Rating int32
}

// Between returns the totals from one day to another, both included.
func (r *Recent) Between(from, to model.Day) (byMode model.TotalsByMode) {
	for i := len(r.Days) - 1; i >= 0 && r.Days[i].Day >= from; i-- {
		if d := &r.Days[i]; d.Day <= to {
			byMode[d.Mode].Add(d.Totals)
		}
	}
	return byMode
}

// Trend returns the trend on a ladder, which is blank before the first rated game there.
func (r *Recent) Trend(ladder model.Ladder) Trend {
	if at := r.trendIndex(ladder); at >= 0 {
		return r.Trends[at]
	}
	return Trend{}
}

func (r *Recent) trendIndex(ladder model.Ladder) int {
	return slices.IndexFunc(r.Trends, func(t Trend) bool { return t.Ladder == ladder })
}

// RatingSince returns the rating before the first game from one day to another, if there was a game.
func (t Trend) RatingSince(from, to model.Day) (rating int32, played bool) {
	for _, o := range t.Openings {
		if day := model.Day(o.Day); day >= from && day <= to {
			return o.Rating, true
		}
	}
	return 0, false
}

// played moves LastPlayed forward. It also goes back from a time that was still to come when g
// arrived, since only a wrong clock gives one.
func (r *Recent) played(g *game) {
	if g.endedAt > r.LastPlayed || g.receivedAt < r.LastPlayed {
		r.LastPlayed = g.endedAt
	}
}

func (r *Recent) add(g *game, totals *model.Totals) {
	day, at := g.day(), len(r.Days)
	for at > 0 && r.Days[at-1].Day > day {
		at--
	}
	for i := at - 1; i >= 0 && r.Days[i].Day == day; i-- {
		if r.Days[i].Mode == g.mode {
			r.Days[i].Add(*totals)
			return
		}
	}
	r.Days = slices.Insert(r.Days, at, DayTotals{Day: day, Mode: g.mode, Totals: *totals})
	dropOldDays(&r.Days, model.RecentDays, func(d *DayTotals) model.Day { return d.Day })
}

func (r *Recent) addRating(g *game, ladder model.Ladder, result model.Result, before int32) {
	at := r.trendIndex(ladder)
	if at < 0 {
		at, r.Trends = len(r.Trends), append(r.Trends, Trend{Ladder: ladder})
	}
	t := &r.Trends[at]
	push(&t.Form, result, trendLength)

	days := len(t.Openings)
	if o := entry(&t.Openings, g.receivedAt/model.SecondsPerDay, func(o *Opening) *int64 { return &o.Day }); len(t.Openings) > days {
		o.Rating = before
		dropOldDays(&t.Openings, model.RecentDays, func(o *Opening) model.Day { return model.Day(o.Day) })
	}
}
