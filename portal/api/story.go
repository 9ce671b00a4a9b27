package api

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/master/record"
)

// Story is how a match went. A player is an index in the match's Players, and a side one in Sides.
type Story struct {
	Start       int           `json:"start"`
	End         int           `json:"end"`
	Ending      string        `json:"ending"`
	Overtime    *int          `json:"overtime"`
	Step        int           `json:"step"`
	Sides       []StorySide   `json:"sides"`
	LeadChanges []LeadChange  `json:"lead_changes"`
	Pauses      []Pause       `json:"pauses"`
	Players     []StoryPlayer `json:"players"`
	Weapons     [][]Weapon    `json:"weapons"`
	FirstKill   *Kill         `json:"first_kill"`
	Streaks     []Streak      `json:"streaks"`
	Flags       []Flag        `json:"flags"`
	Timeline    []Incident    `json:"timeline"`
	CutShort    []string      `json:"cut_short"`
}

// StorySide is a team's or a player's score over time.
type StorySide struct {
	Team       *string  `json:"team"`
	Player     *int     `json:"player"`
	Scores     [][2]int `json:"scores"`
	SecondsLed float64  `json:"seconds_led"`
	BestLead   int      `json:"best_lead"`
}

// LeadChange is a side going ahead.
type LeadChange struct {
	Second  int  `json:"second"`
	Side    *int `json:"side"`
	Score   int  `json:"score"`
	Against int  `json:"against"`
}

// Pause is a stop of the game's clock.
type Pause struct {
	Second  int     `json:"second"`
	By      *int    `json:"by"`
	Seconds float64 `json:"seconds"`
}

// StoryPlayer is one player's part in the fighting.
type StoryPlayer struct {
	Player          int   `json:"player"`
	Fragged         []int `json:"fragged"`
	BestStreak      int   `json:"best_streak"`
	FlagsTaken      int   `json:"flags_taken"`
	FlagsDropped    int   `json:"flags_dropped"`
	FlagsReturned   int   `json:"flags_returned"`
	CarriersStopped int   `json:"carriers_stopped"`
}

// Weapon is what was done with one weapon.
type Weapon struct {
	Name       string   `json:"name"`
	Kills      int64    `json:"kills"`
	Shots      int64    `json:"shots"`
	Damage     int64    `json:"damage"`
	ShotDamage int64    `json:"shotdamage"`
	Accuracy   *float64 `json:"accuracy"`
}

// Kill is the frag of an opponent.
type Kill struct {
	Second int `json:"second"`
	By     int `json:"by"`
	Victim int `json:"victim"`
}

// Streak is kills without dying.
type Streak struct {
	Player   int  `json:"player"`
	Kills    int  `json:"kills"`
	From     int  `json:"from"`
	To       int  `json:"to"`
	EndedBy  *int `json:"ended_by"`
	Unbroken bool `json:"unbroken"`
}

// Flag is the scoring of a flag, or of some skulls.
type Flag struct {
	Second         int      `json:"second"`
	Player         *int     `json:"player"`
	Side           *int     `json:"side"`
	Count          int      `json:"count"`
	SecondsCarried *float64 `json:"seconds_carried"`
}

func newStory(m view.Match, s view.Story) Story {
	side := func(i int) *int { return known(i, i >= 0 && i < len(s.Sides.Items)) }
	told := Story{
		Start: s.Start, End: s.End, Ending: s.Ending.String(), Overtime: nonZero(s.Overtime), Step: s.Step,
		Sides:       make([]StorySide, len(s.Sides.Items)),
		LeadChanges: each(s.LeadChanges.Items, func(c story.LeadChange) LeadChange { return LeadChange{c.At, side(c.Side), c.Score, c.Against} }),
		Pauses:      each(s.Pauses.Items, func(p story.Pause) Pause { return Pause{p.At, player(p.By), seconds(p.Length)} }),
		Players: each(s.Players.Items, func(p story.Player) StoryPlayer {
			return StoryPlayer{p.Who, p.Fragged, p.BestStreak, p.Taken, p.Dropped, p.Returned, p.Stopped}
		}),
		Weapons:   each(s.Weapons, newWeapons),
		FirstKill: maybe(s.FirstKill, func(k story.Kill) Kill { return Kill{k.At, k.By, k.Victim} }),
		Streaks: each(s.Streaks, func(k story.Streak) Streak {
			return Streak{k.Who, k.Kills, k.From, k.To, player(k.EndedBy), k.Unbroken}
		}),
		Flags: each(s.Flags.Items, func(f story.Flag) Flag {
			return Flag{f.At, player(f.Who), side(f.Side), f.Count, nonZero(seconds(f.Carried))}
		}),
		Timeline: each(s.Timeline, newIncident), CutShort: cutShort(s),
	}
	for i, course := range s.Sides.Items {
		told.Sides[i] = newStorySide(m.Mode, m.Sides[i], course)
	}
	return told
}

func newStorySide(mode model.Mode, side view.Side, course story.Side) StorySide {
	told := StorySide{
		Scores:     each(course.Points, func(p story.Point) [2]int { return [2]int{p.At, p.Score} }),
		SecondsLed: seconds(course.Led), BestLead: course.BestLead,
	}
	if mode.Teams() {
		told.Team = &side.Name
	} else {
		told.Player = &side.Lines[0].Place
	}
	return told
}

// cutShort names the lists of a story that have reached their limits.
func cutShort(s view.Story) []string {
	names := []string{}
	for _, list := range []struct {
		name string
		cut  bool
	}{
		{"sides", s.Sides.Cut()}, {"lead_changes", s.LeadChanges.Cut()}, {"pauses", s.Pauses.Cut()},
		{"players", s.Players.Cut()}, {"flags", s.Flags.Cut()}, {"timeline", s.TimelineCut},
	} {
		if list.cut {
			names = append(names, list.name)
		}
	}
	return names
}

func newWeapons(weapons model.Weapons) []Weapon {
	return each(weapons, func(w model.WeaponTotals) Weapon {
		return Weapon{w.Name(), w.Kills, w.Shots, w.Damage, w.ShotDamage, known(w.Accuracy())}
	})
}

func player(index int) *int { return known(index, index >= 0) }

func seconds(m record.Millis) float64 { return float64(m) / float64(record.Second) }
