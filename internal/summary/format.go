package summary

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// format numbers the stored form of summaries. A new field at the end of one needs no new number.
// After any other change, raise it: a summary of another format counts as damaged, and is made again.
const format = 2

// Encode appends the stored form of a summary to dst.
func Encode(dst []byte, s Summary) []byte { return packed.Encode(dst, format, s.fields) }

// Decode overwrites s with what [Encode] wrote. Its error is [packed.ErrDamaged].
func Decode(stored []byte, s Summary) error { return packed.Decode(stored, format, s.fields) }

func (r *Recent) fields(c *packed.Codec) {
	packed.Int(c, &r.LastPlayed)
	var day model.Day
	packed.List(c, &r.Days, func(c *packed.Codec, d *DayTotals) {
		packed.Near(c, &d.Day, day)
		packed.Int(c, &d.Mode)
		totalsFields(c, &d.Totals)
		day = d.Day
	})
	packed.List(c, &r.Trends, func(c *packed.Codec, t *Trend) {
		packed.Int(c, &t.Ladder)
		packed.List(c, &t.Form, packed.Int)
		var last Opening
		packed.List(c, &t.Openings, func(c *packed.Codec, o *Opening) {
			packed.Near(c, &o.Day, last.Day)
			packed.Near(c, &o.Rating, last.Rating)
			last = *o
		})
	})
	timedFields(c, &r.Timing.Modes)
	timedFields(c, &r.Timing.Days)
}

func (u *Usage) fields(c *packed.Codec) {
	packed.Int(c, &u.Players)
	packed.List(c, &u.Modes, subtotalFields)
	u.Recent.fields(c)
}

func (s *Career) fields(c *packed.Codec) {
	packed.List(c, &s.Settings, subtotalFields)
	packed.List(c, &s.Servers, countFields)
	packed.List(c, &s.Rivals, resultsFields)
	packed.List(c, &s.Charts, chartFields)
	runFields(c, &s.Run)
	packed.List(c, &s.BestWins, func(c *packed.Codec, w *BestWin) {
		packed.Int(c, &w.MatchID)
		packed.Int(c, &w.OpponentID)
		packed.Int(c, &w.Ladder)
		packed.Int(c, &w.Rating)
	})
	WeaponsFields(c, &s.Weapons)
}

func (a *Activity) fields(c *packed.Codec) {
	packed.List(c, &a.Days, countFields)
	for hour := range a.Hours {
		packed.Int(c, &a.Hours[hour])
	}
	packed.List(c, &a.Maps, countFields)
	packed.List(c, &a.Leaders, subtotalFields)
	packed.List(c, &a.HighScores, func(c *packed.Codec, h *HighScores) {
		packed.Int(c, &h.Mode)
		c.Bools(&h.Flags)
		packed.List(c, &h.Best, func(c *packed.Codec, s *HighScore) {
			packed.Int(c, &s.Value)
			packed.Int(c, &s.AccountID)
			packed.Int(c, &s.MatchID)
		})
	})
}

func (d *Duels) fields(c *packed.Codec) {
	totalsFields(c, &d.Low)
	totalsFields(c, &d.High)
}

func runFields(c *packed.Codec, r *Run) {
	packed.List(c, &r.Form, outcomeFields)
	packed.Int(c, &r.Streak)
	packed.Int(c, &r.BestStreak)
}

func chartFields(c *packed.Codec, chart *Chart) {
	packed.Int(c, &chart.Ladder)
	packed.Int(c, &chart.Start)
	runFields(c, &chart.Run)
	var last Point
	packed.List(c, &chart.Points, func(c *packed.Codec, p *Point) {
		packed.Near(c, &p.MatchID, last.MatchID)
		packed.Near(c, &p.At, last.At)
		packed.Near(c, &p.Rating, last.Rating)
		packed.Near(c, &p.Deviation, last.Deviation)
		c.Bools(&p.Provisional)
		last = *p
	})
}

func totalsFields(c *packed.Codec, t *model.Totals) {
	counters := t.Counters()
	c.Counters(counters[:])
}

func timedFields(c *packed.Codec, entries *[]TimedEntry) {
	var last int64
	packed.List(c, entries, func(c *packed.Codec, t *TimedEntry) {
		packed.Near(c, &t.ID, last)
		counters := t.Counters()
		c.Counters(counters[:])
		last = t.ID
	})
}

// WeaponsFields lists the stored fields of someone's weapons.
func WeaponsFields(c *packed.Codec, weapons *model.Weapons) {
	packed.List(c, (*[]model.WeaponTotals)(weapons), func(c *packed.Codec, w *model.WeaponTotals) {
		packed.Int(c, &w.Weapon)
		c.Counters([]*int64{&w.Kills, &w.Shots, &w.Damage, &w.ShotDamage})
	})
}

func subtotalFields(c *packed.Codec, t *Subtotal) {
	packed.Int(c, &t.ID)
	totalsFields(c, &t.Totals)
}

func countFields(c *packed.Codec, n *Count) {
	packed.Int(c, &n.ID)
	packed.Int(c, &n.Matches)
}

func resultsFields(c *packed.Codec, r *Results) {
	packed.Int(c, &r.ID)
	packed.Int(c, &r.Wins)
	packed.Int(c, &r.Draws)
	packed.Int(c, &r.Losses)
	packed.Int(c, &r.Undecided)
}

func outcomeFields(c *packed.Codec, o *Outcome) {
	packed.Int(c, &o.MatchID)
	packed.Int(c, &o.Result)
}
