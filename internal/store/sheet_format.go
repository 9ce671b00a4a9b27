package store

import "github.com/sauerworld/sauerworld/internal/model"

// The stored form of the sheets: each function lists a type's fields in their order, for reading
// and writing alike. Sheets are derived data, so a release that changes this file needs only a
// migration that deletes them and marks the tally stale.

func (c *codec) sheet(sheet model.Sheet) {
	switch s := sheet.(type) {
	case *model.Card:
		c.card(s)
	case *model.Career:
		c.career(s)
	case *model.Venue:
		c.venue(s)
	case *model.Duels:
		c.totals(&s.Low)
		c.totals(&s.High)
		list(c, &s.Ladders, (*codec).rival)
		list(c, &s.Maps, (*codec).rival)
		list(c, &s.Form, (*codec).outcome)
	case *model.Volume:
		c.appearances(&s.Appearances)
	case *model.Ruling:
		c.flag(&s.Capped)
		list(c, &s.Players, (*codec).forecast)
		list(c, &s.Clans, (*codec).forecast)
	}
}

func (c *codec) card(s *model.Card) {
	integer(c, &s.LastPlayed)
	integer(c, &s.Players)
	list(c, &s.Modes, (*codec).tally)
	list(c, &s.Days, func(c *codec, d *model.DayTally) {
		integer(c, &d.Day)
		integer(c, &d.Mode)
		c.totals(&d.Totals)
	})
	list(c, &s.Standings, (*codec).standing)
}

func (c *codec) standing(s *model.Standing) {
	integer(c, &s.Ladder)
	c.float(&s.Rating.Value)
	c.float(&s.Rating.Deviation)
	c.float(&s.Rating.Volatility)
	c.record(&s.Record)
	integer(c, &s.LastPlayed)
	list(c, &s.Opponents, integer)
	list(c, &s.Form, integer)
	list(c, &s.Openings, func(c *codec, o *model.Opening) {
		integer(c, &o.Day)
		integer(c, &o.Rating)
	})
}

func (c *codec) career(s *model.Career) {
	list(c, &s.Maps, (*codec).tally)
	list(c, &s.Servers, (*codec).count)
	list(c, &s.Rivals, (*codec).rival)
	list(c, &s.Charts, (*codec).chart)
	list(c, &s.Form, (*codec).outcome)
	integer(c, &s.Streak)
	integer(c, &s.BestStreak)
	list(c, &s.BestWins, func(c *codec, w *model.BestWin) {
		integer(c, &w.MatchID)
		integer(c, &w.OpponentID)
		integer(c, &w.Ladder)
		integer(c, &w.Rating)
	})
	integer(c, &s.PairingDay)
	list(c, &s.Pairings, (*codec).count)
	integer(c, &s.Volumes)
	c.appearances(&s.Appearances)
}

func (c *codec) appearances(items *[]model.Appearance) {
	length(c, items)
	var last int32
	for i := range *items {
		a := &(*items)[i]
		// A long career has tens of thousands, nearly all of three one-byte numbers.
		if b := c.bytes; c.reading && len(b) >= 3 && b[0]|b[1]|b[2] < 0x80 {
			a.MatchID, a.Team, a.Result = last+int32(unzigzag(b[0])), int16(unzigzag(b[1])), model.Result(unzigzag(b[2]))
			c.bytes = b[3:]
		} else {
			step(c, &a.MatchID, last)
			integer(c, &a.Team)
			integer(c, &a.Result)
		}
		last = a.MatchID
	}
}

func (c *codec) chart(s *model.Chart) {
	integer(c, &s.Ladder)
	var last model.Point
	list(c, &s.Points, func(c *codec, p *model.Point) {
		step(c, &p.MatchID, last.MatchID)
		step(c, &p.At, last.At)
		step(c, &p.Rating, last.Rating)
		step(c, &p.Deviation, last.Deviation)
		c.flag(&p.Provisional)
		last = *p
	})
}

func (c *codec) venue(s *model.Venue) {
	list(c, &s.Days, (*codec).count)
	for hour := range s.Hours {
		integer(c, &s.Hours[hour])
	}
	list(c, &s.Maps, (*codec).count)
	list(c, &s.Leaders, (*codec).tally)
	list(c, &s.Feats, func(c *codec, f *model.Feat) {
		integer(c, &f.Mode)
		c.flag(&f.Flags)
		integer(c, &f.Value)
		integer(c, &f.AccountID)
		integer(c, &f.MatchID)
	})
}

func (c *codec) totals(t *model.Totals) {
	for _, n := range [...]*int64{&t.Matches, &t.Wins, &t.Draws, &t.Losses, &t.Frags, &t.Deaths, &t.Damage, &t.ShotDamage, &t.Flags} {
		integer(c, n)
	}
}

func (c *codec) tally(t *model.Tally) {
	integer(c, &t.ID)
	c.totals(&t.Totals)
}

func (c *codec) count(n *model.Count) {
	integer(c, &n.ID)
	integer(c, &n.Matches)
}

func (c *codec) record(r *model.Record) {
	integer(c, &r.Wins)
	integer(c, &r.Draws)
	integer(c, &r.Losses)
}

func (c *codec) rival(r *model.Rival) {
	integer(c, &r.ID)
	c.record(&r.Record)
}

func (c *codec) outcome(o *model.Outcome) {
	integer(c, &o.MatchID)
	integer(c, &o.Result)
}

func (c *codec) forecast(f *model.Forecast) {
	integer(c, &f.ID)
	c.float(&f.WinChance)
	integer(c, &f.Before)
	step(c, &f.After, f.Before)
}
