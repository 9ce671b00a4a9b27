package model

import "slices"

// JudgedMatch is a match's facts with all that follows from them.
type JudgedMatch struct {
	*Match
	Verdict Verdict
	Effect  Effect
	// Weapons has an entry for each of Players if the match has a record, and is otherwise empty.
	Weapons []Weapons
	// Cheated is set by [Decisions.Apply] if one of those who played is banned for cheating.
	Cheated bool
	// Repeat is set in the answer to a match that had been stored before.
	Repeat bool
}

// Effect is what a match does to totals and ratings. Unlike its [Verdict], that also depends on
// its server's rank, on admins, and on the matches before it.
type Effect struct {
	// Counted is set if the match is part of the totals.
	Counted bool
	// Unrated is why no player's rating moved, or Rated.
	Unrated Unrated
	// ClansCapped is set on a clan match whose clans had played all of their rated games of the day.
	ClansCapped bool
	// Players has a forecast for each player whom the verdict rates, and Clans one for each side of a
	// clan match. Both go side by side.
	Players, Clans Forecasts
}

// ClansUnrated returns why the clans' ratings did not move in a clan match, or Rated.
func (e Effect) ClansUnrated() Unrated {
	switch {
	case !e.Counted:
		return e.Unrated
	case e.ClansCapped:
		return UnratedDailyCap
	}
	return Rated
}

// Forecast is one player's or clan's rating around one match.
type Forecast struct {
	ID int64
	// WinChance is that of the whole side, from 0 to 1.
	WinChance float64
	// Before and After are rounded, and equal if the match is unrated.
	Before, After int32
	// Deviation is that of After.
	Deviation int16
	// Settled is set if the rating was no longer provisional before the match, and SettledAfter if it is not after it.
	Settled, SettledAfter bool
}

// Forecasts is those of one match.
type Forecasts []Forecast

// Of returns the forecast of an account or clan, or nil.
func (f Forecasts) Of(id int64) *Forecast {
	if at := slices.IndexFunc(f, func(f Forecast) bool { return f.ID == id }); at >= 0 {
		return &f[at]
	}
	return nil
}

// Sides returns the rated players of a match that is on a ladder, as indexes of its Players.
func (m *JudgedMatch) Sides() (sides [2][]int) {
	for i, p := range m.Verdict.Players {
		switch {
		case !p.Rated:
		case len(sides[0]) == 0, p.Team != 0 && p.Team == m.Verdict.Players[sides[0][0]].Team:
			sides[0] = append(sides[0], i)
		default:
			sides[1] = append(sides[1], i)
		}
	}
	return sides
}

// ClanSide returns the clan that one of the [JudgedMatch.Sides] of a clan match plays for, and its result.
func (m *JudgedMatch) ClanSide(side []int) (clanID int64, result Result) {
	team := m.Verdict.Players[side[0]].Team - 1
	return m.Verdict.Clans[team], m.Verdict.Teams[team]
}
