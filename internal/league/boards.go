package league

import (
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// boards holds, for every board, the number that each player is ordered by. Nothing is kept
// sorted: there are hundreds of boards and every report changes dozens, while one pass over
// 100,000 rows takes a fraction of a millisecond.
type boards struct {
	// today is the day that the periods end with.
	today model.Day
	// entered is the last match that the boards are sure to hold.
	entered int64
	// withoutTotals is set while totals and timed have yet to be loaded.
	withoutTotals bool
	// totals is by period and mode, with AnyMode first.
	totals [model.PeriodCount][model.ModeCount + 1]table[metricValues]
	// timed is the same, and has rows only for those with a match that has a record.
	timed   [model.PeriodCount][model.ModeCount + 1]table[timedValues]
	ladders [model.ClanLadder + 1]table[ladderPlace]
	// clansPlayed has when a member of each clan last played.
	clansPlayed           table[int64]
	mapUsage, serverUsage table[*summary.Usage]
}

// metricValues has a value for each of [model.Metrics], where NaN keeps a player off that board.
// They only order the rows, exactly so up to 16 million; pages show the database's numbers.
type metricValues [len(model.Metrics)]float32

// timedValues is the same for [model.TimedMetrics].
type timedValues [len(model.TimedMetrics)]float32

type ladderPlace struct {
	rating int32
	// rankedUntil is in Unix seconds.
	rankedUntil int64
}

func (b *boards) table(period model.Period, mode model.Mode) *table[metricValues] {
	return &b.totals[period][mode-model.AnyMode]
}

func (b *boards) timedTable(period model.Period, mode model.Mode) *table[timedValues] {
	return &b.timed[period][mode-model.AnyMode]
}

var unused summary.Usage

// usageOf returns a map's or server's usage, which must not be changed.
func usageOf(usage *table[*summary.Usage], id int64) *summary.Usage {
	if u := usage.at(id); u != nil {
		return u
	}
	return &unused
}

// A ratio needs as much play as its matches would have if they were real, if short, games:
// the damage of twenty rifle shots, and ten frags or deaths.
const (
	minShotDamagePerMatch = 2000
	minFightsPerMatch     = 10
)

// minimum returns what it takes to be on a board.
func minimum(metric model.Metric, period model.Period) view.Minimum {
	matches := [...]int64{model.AllTime: 10, model.Today: 3, model.Week: 5, model.Month: 10}[period]
	switch {
	case metric == model.ByAccuracy:
		return view.Minimum{Matches: matches, ShotDamage: matches * minShotDamagePerMatch}
	case metric == model.ByKD:
		return view.Minimum{Matches: matches, Fights: matches * minFightsPerMatch}
	case metric.PerMinute():
		return view.Minimum{Matches: 1, Minutes: [...]int64{model.AllTime: 60, model.Today: 20, model.Week: 30, model.Month: 60}[period]}
	default:
		return view.Minimum{Matches: 1}
	}
}

// subjects is those whose figures some matches have changed.
type subjects struct {
	competitors []model.Competitor
	keys        []summary.Key
}

func (s *subjects) addPlaces(match *head) {
	s.keys = append(s.keys, summary.MapUsage.Of(int64(match.mapID)), summary.ServerUsage.Of(int64(match.serverID)))
}

// whose returns the players and clans among the subjects, or everyone if s is nil.
func (s *subjects) whose() store.Whose {
	if s == nil {
		return store.Everyone()
	}
	return store.Only(s.competitors...)
}

// read takes in the ratings and summaries of some subjects, or of all if changed is nil. Within one day and one
// generation, no row ever has to go. After a [*store.DamagedError], all else has been read.
func (b *boards) read(ctx context.Context, q store.Queries, g store.Generation, d draft, changed *subjects) error {
	err := q.EachStanding(ctx, g, changed.whose(), func(c model.Competitor, s *model.Standing) {
		*b.ladders[s.Ladder].edit(d, c.ID) = ladderPlace{rating.Round(s.Rating.Value), rating.RankedUntil(s)}
	})
	if err != nil {
		return err
	}

	take := func(key summary.Key, s summary.Summary) { b.takeSummary(d, key, s) }
	if changed == nil {
		first := summary.PlayerRecent
		if b.withoutTotals {
			first = summary.ClanRecent
		}
		return q.EachSummary(ctx, g, first, summary.ServerUsage, take)
	}
	set := summary.Set{}
	err = q.LoadSummaries(ctx, g, set, slices.Concat(changed.keys, collect(changed.competitors, summary.RecentKey)))
	for key, s := range set {
		take(key, s)
	}
	return err
}

// readTotals takes in their totals of all time. It changes no table that [boards.read] does, so the two can run at once.
func (b *boards) readTotals(ctx context.Context, q store.Queries, g store.Generation, d draft, changed *subjects) error {
	if b.withoutTotals {
		return nil
	}
	var id int64
	var sum model.Totals
	return q.EachTotals(ctx, g, changed.whose(), func(c model.Competitor, mode model.Mode, t *model.Totals) {
		if c.Clan {
			return
		}
		if c.ID != id {
			id, sum = c.ID, model.Totals{}
		}
		sum.Add(*t)
		b.setTotals(d, model.AllTime, mode, id, t)
		b.setTotals(d, model.AllTime, model.AnyMode, id, &sum)
	})
}

func (b *boards) takeSummary(d draft, key summary.Key, s summary.Summary) {
	switch key.Kind {
	case summary.PlayerRecent:
		b.setPeriods(d, key.ID, s.(*summary.Recent))
		b.setTiming(d, key.ID, &s.(*summary.Recent).Timing)
	case summary.ClanRecent:
		*b.clansPlayed.edit(d, key.ID) = s.(*summary.Recent).LastPlayed
	case summary.MapUsage:
		*b.mapUsage.edit(d, key.ID) = s.(*summary.Usage)
	case summary.ServerUsage:
		*b.serverUsage.edit(d, key.ID) = s.(*summary.Usage)
	default:
	}
}

func (b *boards) setPeriods(d draft, id int64, recent *summary.Recent) {
	for _, period := range [...]model.Period{model.Month, model.Week, model.Today} {
		byMode := recent.Between(period.Start(b.today), b.today)
		sum := byMode.In(model.AnyMode)
		if sum.Matches == 0 {
			return
		}
		b.setTotals(d, period, model.AnyMode, id, &sum)
		for mode := range model.Mode(model.ModeCount) {
			if byMode[mode].Matches > 0 {
				b.setTotals(d, period, mode, id, &byMode[mode])
			}
		}
	}
}

func (b *boards) setTotals(d draft, period model.Period, mode model.Mode, id int64, t *model.Totals) {
	values := b.table(period, mode).edit(d, id)
	for i, metric := range model.Metrics {
		value, known := metric.Of(t)
		if !known || metric.Ratio() && !minimum(metric, period).MetBy(t) {
			value = math.NaN()
		}
		values[i] = float32(value)
	}
}

func (b *boards) setTiming(d draft, id int64, timing *summary.Timing) {
	if len(timing.Modes) == 0 {
		return
	}
	for period := range model.Period(model.PeriodCount) {
		byMode := timing.In(period, b.today)
		for mode := model.AnyMode; mode < model.ModeCount; mode++ {
			if timed := byMode.In(mode); timed.Matches > 0 {
				*b.timedTable(period, mode).edit(d, id) = newTimedValues(&timed, period)
			}
		}
	}
}

func newTimedValues(t *model.Timed, period model.Period) (values timedValues) {
	for i, metric := range model.TimedMetrics {
		value, known := t.Value(metric)
		if !known || t.SecondsOf(metric) < 60*minimum(metric, period).Minutes {
			value = math.NaN()
		}
		values[i] = float32(value)
	}
	return values
}
