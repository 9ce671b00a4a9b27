package model

// Totals is sums over counted matches. Ratios are always taken from sums, never averaged.
type Totals struct {
	Matches int64
	// Wins, Draws and Losses leave out matches whose result is unknown.
	Wins, Draws, Losses int64
	Frags, Deaths       int64
	Damage, ShotDamage  int64
	Flags, Teamkills    int64
}

// CounterColumns names the database's column for each of [Totals.Counters].
var CounterColumns = [...]string{"matches", "wins", "draws", "losses", "frags", "deaths", "damage", "shot_damage", "flags", "teamkills"}

// Counters lists the fields of t. Their order is stored, so a new one goes last.
func (t *Totals) Counters() [len(CounterColumns)]*int64 {
	return [...]*int64{&t.Matches, &t.Wins, &t.Draws, &t.Losses, &t.Frags, &t.Deaths, &t.Damage, &t.ShotDamage, &t.Flags, &t.Teamkills}
}

// Totals returns what one match with this result adds to the participant's totals.
func (p Participant) Totals(result Result) Totals {
	var r Record
	r.Add(result)
	return Totals{
		Matches: 1, Wins: r.Wins, Draws: r.Draws, Losses: r.Losses, Frags: int64(p.Frags), Deaths: int64(p.Deaths),
		Damage: int64(p.Damage), ShotDamage: int64(p.ShotDamage), Flags: int64(p.Flags), Teamkills: int64(p.Teamkills),
	}
}

// Add adds other to t.
func (t *Totals) Add(other Totals) {
	sums := t.Counters()
	for i, n := range other.Counters() {
		*sums[i] += *n
	}
}

// KD returns frags per death. No deaths count as one.
func (t Totals) KD() float64 { return float64(t.Frags) / float64(max(t.Deaths, 1)) }

// Accuracy returns damage over shot damage, which splash can take past 1. It is unknown without a shot.
func (t Totals) Accuracy() (ratio float64, known bool) { return share(t.Damage, t.ShotDamage) }

// WinRate returns the share of wins among the matches that have a result.
func (t Totals) WinRate() (ratio float64, known bool) { return share(t.Wins, t.Wins+t.Draws+t.Losses) }

func share(part, whole int64) (ratio float64, known bool) {
	if whole == 0 {
		return 0, false
	}
	return float64(part) / float64(whole), true
}

// TotalsByMode has an entry for each mode.
type TotalsByMode [ModeCount]Totals

// In returns the totals in one mode, or their sum for AnyMode.
func (t *TotalsByMode) In(mode Mode) (sum Totals) {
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

// Record is a count of results.
type Record struct {
	Wins, Draws, Losses int64
}

// Add counts one more result.
func (r *Record) Add(result Result) {
	switch result {
	case Win:
		r.Wins++
	case Draw:
		r.Draws++
	case Loss:
		r.Losses++
	case NoResult:
	}
}

// Games returns the number of results.
func (r Record) Games() int64 { return r.Wins + r.Draws + r.Losses }

// Metric is a total that a board is ordered by.
type Metric string

// The metrics.
const (
	ByFrags     Metric = "frags"
	ByFlags     Metric = "flags"
	ByWins      Metric = "wins"
	ByMatches   Metric = "matches"
	ByKD        Metric = "kd"
	ByAccuracy  Metric = "accuracy"
	ByTeamkills Metric = "teamkills"
)

// Metrics lists the metrics in the order that pages offer them.
var Metrics = [...]Metric{ByFrags, ByFlags, ByWins, ByMatches, ByKD, ByAccuracy, ByTeamkills}

// Of returns the metric's value for some totals.
func (m Metric) Of(t *Totals) (value float64, known bool) {
	switch m {
	case ByFrags:
		return float64(t.Frags), true
	case ByFlags:
		return float64(t.Flags), true
	case ByWins:
		return float64(t.Wins), true
	case ByMatches:
		return float64(t.Matches), true
	case ByKD:
		return t.KD(), true
	case ByAccuracy:
		return t.Accuracy()
	case ByTeamkills:
		return float64(t.Teamkills), true
	}
	return 0, false
}

// Ratio reports whether the metric needs a minimum of matches to mean something.
func (m Metric) Ratio() bool { return m == ByKD || m == ByAccuracy }

// PossibleIn reports whether play in a mode can add to the metric. Flags take a mode with flags, and teamkills one with teams.
func (m Metric) PossibleIn(mode Mode) bool {
	switch {
	case mode == AnyMode:
		return true
	case m == ByFlags || m == ByFlagsPerMinute:
		return mode.FlagName() != ""
	default:
		return m != ByTeamkills || mode.Teams()
	}
}
