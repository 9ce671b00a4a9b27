package model

import "slices"

// Timed is sums over those counted matches whose time in play is known, which takes a record.
// A figure per minute is taken from these alone, so that no other match's frags inflate it.
type Timed struct {
	Matches, Seconds     int64
	Frags, Damage, Flags int64
	// FlagSeconds is the part of Seconds in modes that have flags or skulls.
	FlagSeconds int64
}

// TimedIn returns what one match adds for someone who played so many seconds of it.
func TimedIn(mode Mode, seconds int64, t *Totals) Timed {
	timed := Timed{Matches: 1, Seconds: seconds, Frags: t.Frags, Damage: t.Damage}
	if mode.FlagName() != "" {
		timed.Flags, timed.FlagSeconds = t.Flags, seconds
	}
	return timed
}

// Counters lists the fields of t. Their order is stored, so a new one goes last.
func (t *Timed) Counters() [6]*int64 {
	return [...]*int64{&t.Matches, &t.Seconds, &t.Frags, &t.Damage, &t.Flags, &t.FlagSeconds}
}

// Add adds other to t.
func (t *Timed) Add(other Timed) {
	sums := t.Counters()
	for i, n := range other.Counters() {
		*sums[i] += *n
	}
}

// TimedByMode has an entry for each mode.
type TimedByMode [ModeCount]Timed

// In returns the sums in one mode, or over all for AnyMode.
func (t *TimedByMode) In(mode Mode) (sum Timed) {
	if mode != AnyMode {
		return t[mode]
	}
	for i := range t {
		if t[i].Matches != 0 {
			sum.Add(t[i])
		}
	}
	return sum
}

// The metrics that follow from a [Timed].
const (
	ByFragsPerMinute  Metric = "frags_per_minute"
	ByDamagePerMinute Metric = "damage_per_minute"
	ByFlagsPerMinute  Metric = "flags_per_minute"
	ByTimePlayed      Metric = "time_played"
)

// TimedMetrics lists them in the order that pages offer them.
var TimedMetrics = [...]Metric{ByFragsPerMinute, ByDamagePerMinute, ByFlagsPerMinute, ByTimePlayed}

// AllMetrics returns [Metrics] and then [TimedMetrics].
func AllMetrics() []Metric { return slices.Concat(Metrics[:], TimedMetrics[:]) }

// Timed reports whether the metric is one of [TimedMetrics].
func (m Metric) Timed() bool { return m.PerMinute() || m == ByTimePlayed }

// PerMinute reports whether the metric needs a minimum of minutes to mean something.
func (m Metric) PerMinute() bool {
	return m == ByFragsPerMinute || m == ByDamagePerMinute || m == ByFlagsPerMinute
}

// SecondsOf returns the time in play that a metric covers.
func (t *Timed) SecondsOf(m Metric) int64 {
	if m == ByFlagsPerMinute {
		return t.FlagSeconds
	}
	return t.Seconds
}

// Value returns one of [TimedMetrics]. Time played is in seconds.
func (t *Timed) Value(m Metric) (value float64, known bool) {
	switch seconds := t.SecondsOf(m); m {
	case ByFragsPerMinute:
		return share(60*t.Frags, seconds)
	case ByDamagePerMinute:
		return share(60*t.Damage, seconds)
	case ByFlagsPerMinute:
		return share(60*t.Flags, seconds)
	default:
		return float64(seconds), t.Matches > 0
	}
}
