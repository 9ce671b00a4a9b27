package model

import (
	"slices"
	"time"
)

// RankPeriod is a stretch of time whose matches count on one server. From is included and Until
// is not. A zero time leaves that end open.
type RankPeriod struct{ From, Until time.Time }

// Ranks is a server's periods, oldest first. They neither overlap nor touch.
type Ranks []RankPeriod

// Cover reports whether a match that ended at t counts.
func (r Ranks) Cover(t time.Time) bool {
	return slices.ContainsFunc(r, func(p RankPeriod) bool { return !t.Before(p.From) && (p.Until.IsZero() || t.Before(p.Until)) })
}

// Open reports whether the last period has no end yet.
func (r Ranks) Open() bool { return len(r) > 0 && r[len(r)-1].Until.IsZero() }

// From returns the periods after a decision for all that ends at t or later. A zero t is the beginning of time.
func (r Ranks) From(t time.Time, ranked bool) Ranks {
	var next Ranks
	for _, p := range r {
		if !p.From.Before(t) {
			break
		}
		if p.Until.IsZero() || p.Until.After(t) {
			p.Until = t
		}
		next = append(next, p)
	}
	switch last := len(next) - 1; {
	case !ranked:
	case last >= 0 && next[last].Until.Equal(t):
		next[last].Until = time.Time{}
	default:
		next = append(next, RankPeriod{From: t})
	}
	return next
}

// Differences returns the stretches of time that exactly one of r and other covers.
func (r Ranks) Differences(other Ranks) []RankPeriod {
	edges := []time.Time{{}}
	for _, p := range slices.Concat(r, other) {
		edges = append(edges, p.From, p.Until)
	}
	slices.SortFunc(edges, time.Time.Compare)
	edges = append(slices.CompactFunc(edges, time.Time.Equal), time.Time{})

	var differences []RankPeriod
	for i, from := range edges[:len(edges)-1] {
		if r.Cover(from) != other.Cover(from) {
			differences = append(differences, RankPeriod{From: from, Until: edges[i+1]})
		}
	}
	return differences
}
