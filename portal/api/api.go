// Package api holds the JSON that /api/v1 answers with, and its OpenAPI document.
//
// These types are a public contract, so they are kept apart from the model's:
// a field added there reaches no one until it is added here. A pointer is null
// for unknown, a list is never null, and times are RFC 3339 in UTC.
package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Root lists the routes.
type Root struct {
	OpenAPI string  `json:"openapi"`
	Demo    bool    `json:"demo"`
	Routes  []Route `json:"routes"`
}

// Route is one entry of [Root].
type Route struct {
	Path    string `json:"path"`
	Summary string `json:"summary"`
	Example string `json:"example"`
}

// Error is the body of every response that is not a success.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// List is one page of a list.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next"`
}

// NewList converts a page.
func NewList[V, T any](page model.Page[V], convert func(V) T) List[T] {
	return List[T]{Items: each(page.Items, convert), Next: page.Next}
}

// Mode is a game mode.
type Mode struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

func newMode(m model.Mode) Mode { return Mode{int(m), m.String()} }

// Record is a count of results.
type Record struct {
	Wins   int64 `json:"wins"`
	Draws  int64 `json:"draws"`
	Losses int64 `json:"losses"`
}

// Totals is sums over matches, and the ratios of those sums.
type Totals struct {
	Matches int64 `json:"matches"`
	Record
	Frags      int64    `json:"frags"`
	Deaths     int64    `json:"deaths"`
	Damage     int64    `json:"damage"`
	ShotDamage int64    `json:"shotdamage"`
	Flags      int64    `json:"flags"`
	Teamkills  int64    `json:"teamkills"`
	KD         *float64 `json:"kd"`
	Accuracy   *float64 `json:"accuracy"`
	WinRate    *float64 `json:"win_rate"`
}

func newTotals(t model.Totals) Totals {
	return Totals{
		Matches: t.Matches, Record: Record{t.Wins, t.Draws, t.Losses},
		Frags: t.Frags, Deaths: t.Deaths, Damage: t.Damage, ShotDamage: t.ShotDamage, Flags: t.Flags, Teamkills: t.Teamkills,
		KD: known(t.KD(), t.Matches > 0), Accuracy: known(t.Accuracy()), WinRate: known(t.WinRate()),
	}
}

// Timed is sums over the matches that have a record, and the figures per minute that follow from them.
type Timed struct {
	Matches         int64    `json:"matches"`
	Seconds         int64    `json:"seconds"`
	Frags           int64    `json:"frags"`
	Damage          int64    `json:"damage"`
	Flags           int64    `json:"flags"`
	FlagSeconds     int64    `json:"flag_seconds"`
	FragsPerMinute  *float64 `json:"frags_per_minute"`
	DamagePerMinute *float64 `json:"damage_per_minute"`
	FlagsPerMinute  *float64 `json:"flags_per_minute"`
}

// newTimed returns nil for sums over no match.
func newTimed(t model.Timed) *Timed {
	return known(Timed{
		Matches: t.Matches, Seconds: t.Seconds, Frags: t.Frags, Damage: t.Damage, Flags: t.Flags, FlagSeconds: t.FlagSeconds,
		FragsPerMinute: known(t.Value(model.ByFragsPerMinute)), DamagePerMinute: known(t.Value(model.ByDamagePerMinute)),
		FlagsPerMinute: known(t.Value(model.ByFlagsPerMinute)),
	}, t.Matches > 0)
}

// ModeTotals is the totals in one mode.
type ModeTotals struct {
	Mode   Mode   `json:"mode"`
	Totals Totals `json:"totals"`
}

// each converts a list. The result is never nil, so that none is written as [].
func each[V, T any](values []V, convert func(V) T) []T {
	result := make([]T, len(values))
	for i, v := range values {
		result[i] = convert(v)
	}
	return result
}

// maybe converts a value that may be absent.
func maybe[V, T any](value *V, convert func(V) T) *T {
	if value == nil {
		return nil
	}
	return new(convert(*value))
}

func known[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}

// nonZero is for values whose zero means that there is none.
func nonZero[T comparable](value T) *T {
	var zero T
	return known(value, value != zero)
}

func instant(t time.Time) *time.Time { return known(t.UTC().Truncate(time.Second), !t.IsZero()) }
