package model

// Totals is sums over counted matches. Ratios are always taken from sums, never averaged.
type Totals struct {
	Matches int64
	// Wins, Draws and Losses leave out matches whose result is unknown.
	Wins, Draws, Losses int64
	Frags, Deaths       int64
	Damage, ShotDamage  int64
	Flags               int64
}

// Add adds other to t.
func (t *Totals) Add(other Totals) {
	t.Matches += other.Matches
	t.Wins += other.Wins
	t.Draws += other.Draws
	t.Losses += other.Losses
	t.Frags += other.Frags
	t.Deaths += other.Deaths
	t.Damage += other.Damage
	t.ShotDamage += other.ShotDamage
	t.Flags += other.Flags
}

// Totals returns the totals of one match with this score and result.
func (s Score) Totals(result Result) Totals {
	t := Totals{
		Matches: 1, Frags: int64(s.Frags), Deaths: int64(s.Deaths),
		Damage: int64(s.Damage), ShotDamage: int64(s.ShotDamage), Flags: int64(s.Flags),
	}
	switch result {
	case Win:
		t.Wins = 1
	case Draw:
		t.Draws = 1
	case Loss:
		t.Losses = 1
	case NoResult:
	}
	return t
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

// Record is a count of results.
type Record struct {
	Wins, Draws, Losses int64
}

// Add counts one more result.
func (r *Record) Add(result Result) {
	t := Score{}.Totals(result)
	r.Wins += t.Wins
	r.Draws += t.Draws
	r.Losses += t.Losses
}

// Games returns the number of results.
func (r Record) Games() int64 { return r.Wins + r.Draws + r.Losses }

// Metric is a total that a board is ordered by.
type Metric string

// The metrics.
const (
	ByFrags    Metric = "frags"
	ByFlags    Metric = "flags"
	ByWins     Metric = "wins"
	ByMatches  Metric = "matches"
	ByKD       Metric = "kd"
	ByAccuracy Metric = "accuracy"
)

// Metrics returns the metrics in the order that pages offer them.
func Metrics() []Metric { return []Metric{ByFrags, ByFlags, ByWins, ByMatches, ByKD, ByAccuracy} }

// Ratio reports whether the metric needs a minimum of matches to mean something.
func (m Metric) Ratio() bool { return m == ByKD || m == ByAccuracy }
