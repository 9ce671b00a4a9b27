package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Activity is the history that maps and servers have in common.
type Activity struct {
	Matches    int64       `json:"matches"`
	Players    int64       `json:"players"`
	LastPlayed *time.Time  `json:"last_played"`
	Days       []DayCount  `json:"days"`
	Hours      [24]int64   `json:"hours"`
	Modes      []ModeCount `json:"modes"`
}

// DayCount is the number of matches on one UTC day.
type DayCount struct {
	Day     string `json:"day"`
	Matches int64  `json:"matches"`
}

// ModeCount is the number of matches in one mode.
type ModeCount struct {
	Mode    Mode  `json:"mode"`
	Matches int64 `json:"matches"`
}

func newActivity(v view.Activity) Activity {
	return Activity{
		Matches: v.Matches, Players: v.Players, LastPlayed: instant(v.LastPlayed), Hours: v.Hours,
		Days:  each(v.Days, func(d view.DayCount) DayCount { return DayCount{d.Day.Time().Format(time.DateOnly), d.Matches} }),
		Modes: each(v.Modes, func(m view.ModeTotals) ModeCount { return ModeCount{newMode(m.Mode), m.Totals.Matches} }),
	}
}

// MapRow is one line of the list of maps.
type MapRow struct {
	Name       string     `json:"name"`
	Matches    int64      `json:"matches"`
	Players    int64      `json:"players"`
	MainMode   Mode       `json:"main_mode"`
	LastPlayed *time.Time `json:"last_played"`
}

// NewMapRow converts a line of the list.
func NewMapRow(row view.MapRow) MapRow {
	return MapRow{Name: row.Name, Matches: row.Matches, Players: row.Players, MainMode: newMode(row.MainMode), LastPlayed: instant(row.LastPlayed)}
}

// Map is a map with its history.
type Map struct {
	Name string `json:"name"`
	Activity
	MinMatches  int         `json:"min_matches"`
	BestPlayers []BoardRow  `json:"best_players"`
	Records     []HighScore `json:"records"`
}

// HighScore is the best score of one kind in a single match.
type HighScore struct {
	Mode   Mode   `json:"mode"`
	Of     string `json:"of"`
	Value  int64  `json:"value"`
	Player string `json:"player"`
	Match  int64  `json:"match"`
}

// NewMap converts a map's profile.
func NewMap(p view.MapProfile) Map {
	return Map{
		Name: p.Name, Activity: newActivity(p.Activity), MinMatches: p.MinMatches, BestPlayers: each(p.Leaders, newTotalsRow),
		Records: each(p.HighScores, func(f view.HighScore) HighScore {
			of := model.ByFrags
			if f.Flags {
				of = model.ByFlags
			}
			return HighScore{Mode: newMode(f.Mode), Of: string(of), Value: f.Value, Player: f.Name, Match: f.MatchID}
		}),
	}
}
