package model

import (
	"slices"
	"time"
)

// RankPeriod is a stretch of time whose matches count on one server. From is included and Until
// is not. A zero time leaves that end open.
type RankPeriod struct{ From, Until time.Time }

// Ranks is a server's periods.
type Ranks []RankPeriod

// Cover reports whether a match that ended at t counts.
func (r Ranks) Cover(t time.Time) bool {
	return slices.ContainsFunc(r, func(p RankPeriod) bool { return !t.Before(p.From) && (p.Until.IsZero() || t.Before(p.Until)) })
}
