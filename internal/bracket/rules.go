package bracket

import (
	"cmp"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The limits of an event.
const (
	MinEntrants  = 2
	MaxEntrants  = 256
	MaxGroupSize = 32
	MaxBestOf    = 9
	MaxStrikes   = 5
)

// The defaults of a map veto.
const (
	DefaultStrikes    = 2
	DefaultStrikeTime = 5 * time.Minute
)

// Knockout says how many losses put an entrant out. The numbers are stored.
type Knockout uint8

// The kinds of knockout.
const (
	// NoKnockout makes the event one round robin, which the top of the table wins.
	NoKnockout Knockout = iota
	Single
	Double
)

// Rules are the organiser's settings that shape an event.
type Rules struct {
	Knockout Knockout
	// Groups is the number of round-robin groups before the knockout, or 0. Advance is how many of each go on.
	// Both bend to the turnout: see [Rules.Fit].
	Groups, Advance int
	// OneFinal lets one grand final decide a double elimination. Without it, the champion of the winners'
	// bracket must be beaten twice, like everyone else.
	OneFinal bool
	// ThirdPlace has the losers of a single elimination's semi-finals play each other.
	ThirdPlace bool
	BestOf     BestOf
	// Pool holds the maps. If it is empty, any map will do.
	Pool []string
	// Strikes is how many maps each side strikes. With 0, a pairing's maps are only drawn.
	Strikes int
	// StrikeTime is how long a side has for a strike, or 0 for [DefaultStrikeTime].
	StrikeTime time.Duration
}

// BestOf is the most games that a pairing takes, by round. Each is odd, or 0: Groups and Rounds are then 1,
// and each later field is as the one before it.
//
// In a double elimination, Final is the grand final, SemiFinals are the last round of each bracket, and
// QuarterFinals the round before those.
type BestOf struct {
	Groups, Rounds, QuarterFinals, SemiFinals, Final int
}

// before returns the length of a pairing that is so many rounds before the final.
func (b BestOf) before(rounds int) int {
	fromFinal := []int{b.Final, b.SemiFinals, b.QuarterFinals, b.Rounds}
	return max(1, cmp.Or(fromFinal[min(rounds, len(fromFinal)-1):]...))
}

// Check returns an Invalid error if no turnout could be played by these rules.
func (r Rules) Check() error {
	b := r.BestOf
	switch {
	case r.Knockout > Double:
		return invalid("the knockout is single or double elimination")
	case r.Groups < 0 || r.Groups > MaxEntrants/2:
		return invalid("an event has at most %d groups", MaxEntrants/2)
	case r.Knockout == NoKnockout && r.Groups > 1:
		return invalid("several groups need a knockout after them, to give one winner")
	case r.Knockout != NoKnockout && r.Groups > 0 && (r.Advance < 1 || r.Advance > MaxGroupSize):
		return invalid("1 to %d entrants of each group go on to the knockout", MaxGroupSize)
	case slices.ContainsFunc([]int{b.Groups, b.Rounds, b.QuarterFinals, b.SemiFinals, b.Final}, badLength):
		return invalid("a pairing is the best of an odd number of games, up to %d", MaxBestOf)
	case r.Strikes < 0 || r.Strikes > MaxStrikes:
		return invalid("each side strikes 0 to %d maps", MaxStrikes)
	case r.StrikeTime < 0:
		return invalid("the time for a strike cannot be negative")
	}
	for i, name := range r.Pool {
		if indexOfMap(r.Pool[:i], name) >= 0 {
			return invalid("the map %s is in the pool twice", name)
		}
	}
	return nil
}

func badLength(games int) bool { return games != 0 && (games%2 != 1 || games > MaxBestOf) }

// Fit returns the rules as they apply to a turnout, or an Invalid error. There are as many groups as leaves
// each with 2 to [MaxGroupSize] entrants, no more go on than the smallest has, and at least two reach a knockout.
func (r Rules) Fit(entrants int) (Rules, error) {
	if err := r.Check(); err != nil {
		return r, err
	}
	r.StrikeTime = cmp.Or(r.StrikeTime, DefaultStrikeTime)
	switch {
	case entrants < MinEntrants || entrants > MaxEntrants:
		return r, invalid("an event needs %d to %d entrants, and this one has %d", MinEntrants, MaxEntrants, entrants)
	case r.Knockout == NoKnockout && entrants > MaxGroupSize:
		return r, invalid("a round robin takes at most %d entrants: for %d, play groups and then a knockout", MaxGroupSize, entrants)
	case r.Knockout == NoKnockout:
		r.Groups, r.Advance = 1, 0
	case r.Groups > 0:
		r.Groups = max(min(r.Groups, entrants/2), (entrants+MaxGroupSize-1)/MaxGroupSize)
		r.Advance = min(r.Advance, entrants/r.Groups)
		if r.Groups == 1 {
			r.Advance = max(r.Advance, MinEntrants)
		}
	}
	return r, nil
}

// FinalRule states how a double elimination ends, and is "" for any other event.
func (r Rules) FinalRule() string {
	switch {
	case r.Knockout != Double:
		return ""
	case r.OneFinal:
		return "One grand final decides the title, even if its loser had not lost before."
	}
	return "If the champion of the winners' bracket loses the grand final, it is played again, so nobody is out before a second loss."
}

func invalid(format string, args ...any) error { return model.Errorf(model.Invalid, format, args...) }
