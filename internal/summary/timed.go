package summary

import "github.com/sauerworld/sauerworld/internal/model"

// Timing is a player's time in play, and what they scored in it. It is empty until they have a match with a record.
type Timing struct {
	// Modes is of all time, and Days covers at least the last model.RecentDays of such play.
	Modes, Days []TimedEntry
}

// TimedEntry is the sums in one mode, on one day or on all.
type TimedEntry struct {
	// ID is the mode, plus the day times the number of modes.
	ID int64
	model.Timed
}

func timedID(t *TimedEntry) *int64 { return &t.ID }

func (t *TimedEntry) day() model.Day { return model.Day(t.ID / model.ModeCount) }

// In returns the sums in a period that ends today.
func (t *Timing) In(period model.Period, today model.Day) (byMode model.TimedByMode) {
	entries, from, to := t.Days, period.Start(today), today
	if period == model.AllTime {
		entries, from, to = t.Modes, 0, 0
	}
	for i := len(entries) - 1; i >= 0 && entries[i].day() >= from; i-- {
		if e := &entries[i]; e.day() <= to {
			byMode[uint64(e.ID)%model.ModeCount].Add(e.Timed)
		}
	}
	return byMode
}

func (t *Timing) add(g *game, timed model.Timed) {
	entry(&t.Modes, int64(g.mode), timedID).Add(timed)
	entry(&t.Days, int64(g.day())*model.ModeCount+int64(g.mode), timedID).Add(timed)
	dropOldDays(&t.Days, model.RecentDays, (*TimedEntry).day)
}
