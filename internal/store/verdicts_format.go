package store

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// verdictFormat numbers the stored form of a verdict: see [packed.Encode].
const verdictFormat = 1

func verdictFields(m *model.JudgedMatch) func(*packed.Codec) {
	return func(c *packed.Codec) {
		v, e := &m.Verdict, &m.Effect
		c.Bools(&v.ClanMatch, &e.Counted, &e.ClansCapped)
		packed.Int(c, &v.Unrated)
		packed.Int(c, &v.Ladder)
		packed.List(c, &v.Teams, packed.Int)
		packed.List(c, &v.Clans, packed.Int)
		packed.List(c, &v.Players, func(c *packed.Codec, p *model.PlayerVerdict) {
			c.Bools(&p.Watcher, &p.Rated, &p.NoGain, &p.Guest, &p.Forfeit)
			packed.Int(c, &p.Team)
			packed.Int(c, &p.Result)
			packed.Int(c, &p.Played)
		})
		packed.List(c, &v.Incidents, func(c *packed.Codec, i *model.Incident) {
			c.Bools(&i.Decisive)
			packed.Int(c, &i.Kind)
			packed.Int(c, &i.At)
			packed.Int(c, &i.By)
			packed.Int(c, &i.To)
		})
		packed.Int(c, &e.Unrated)
		forecastsFields(c, (*[]model.Forecast)(&e.Players))
		forecastsFields(c, (*[]model.Forecast)(&e.Clans))
		packed.List(c, &m.Weapons, summary.WeaponsFields)
		c.Bools(&v.Margin.Forfeit)
		for _, side := range [...]*model.SideScore{&v.Margin.Winner, &v.Margin.Loser} {
			packed.Int(c, &side.Score)
			packed.Int(c, &side.Damage)
		}
		for i := range v.Players {
			packed.Int(c, &v.Players[i].Missed)
		}
	}
}

func forecastsFields(c *packed.Codec, forecasts *[]model.Forecast) {
	var chance float64 // which all of a side share
	packed.List(c, forecasts, func(c *packed.Codec, f *model.Forecast) {
		otherChance := f.WinChance != chance
		if c.Bools(&f.Settled, &f.SettledAfter, &otherChance); otherChance {
			chance = f.WinChance
			c.Float(&chance)
		}
		f.WinChance = chance
		packed.Int(c, &f.ID)
		packed.Int(c, &f.Before)
		packed.Near(c, &f.After, f.Before)
		packed.Int(c, &f.Deviation)
	})
}
