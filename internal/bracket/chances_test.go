package bracket_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/bracket"
)

func wantChances(t *testing.T, got, want []float64, within float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
		t.Errorf("the chances are %.4f, want %.4f", got, want)
	}
}

// The simulation's standard error is at most 0.0035 for these small events.
const simulationError = 0.012

func TestChancesAgreeWithArithmetic(t *testing.T) {
	favourite := func(_, _ bracket.ID) float64 { return 0.6 }
	e := newEvent(t, bracket.Rules{Knockout: bracket.Single, BestOf: bracket.BestOf{Final: 5}}, 2)
	// 0.6³ (1 + 3 × 0.4 + 6 × 0.4²)
	wantChances(t, e.Chances(favourite), []float64{0.68256, 0.31744}, 1e-12)
	e.beat(2, 1)
	// 0.6³ (1 + 3 × 0.4)
	wantChances(t, e.Chances(favourite), []float64{0.4752, 0.5248}, 1e-12)

	// Seed 1 has a bye. Seed 2 must win twice: 0.6 × 0.4.
	wantChances(t, newEvent(t, single, 3).Chances(favourite), []float64{0.6, 0.24, 0.16}, 1e-12)
	// A double elimination of two is a best of three: 0.6² (1 + 2 × 0.4).
	wantChances(t, newEvent(t, double, 2).Chances(favourite), []float64{0.648, 0.352}, simulationError)
}

// everyOutcome adds up the titles over each way in which the remaining games can go, by building each bracket.
func everyOutcome(e event, weight float64, titles []float64) {
	if e.Finished {
		titles[e.Winner-1] += weight
		return
	}
	p := e.ready()[0]
	for side, winner := range p.Sides {
		next := e
		next.facts.Games = slices.Clone(e.facts.Games)
		next.beat(winner, p.Sides[1-side])
		everyOutcome(next, weight*strengths(winner, p.Sides[1-side]), titles)
	}
}

func TestChancesAgreeWithEveryOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		rules    bracket.Rules
		entrants int
		before   func(e *event)
		within   float64
	}{
		"single":        {bracket.Rules{Knockout: bracket.Single, ThirdPlace: true, BestOf: bracket.BestOf{Final: 3}}, 7, func(*event) {}, 1e-12},
		"single, begun": {single, 9, func(e *event) { e.beat(7, 2); e.exit(3, false) }, 1e-12},
		"double":        {double, 6, func(*event) {}, simulationError},
		"double, begun": {double, 6, func(e *event) { e.beat(5, 4); e.beat(5, 1); e.exit(2, true) }, simulationError},
		"one final":     {bracket.Rules{Knockout: bracket.Double, OneFinal: true}, 5, func(*event) {}, simulationError},
		"second final":  {double, 2, func(e *event) { e.beat(1, 2); e.beat(2, 1) }, simulationError},
		"groups":        {bracket.Rules{Knockout: bracket.Double, Groups: 2, Advance: 2}, 4, func(e *event) { e.beat(4, 1) }, simulationError},
		"round robin":   {bracket.Rules{BestOf: bracket.BestOf{Groups: 3}}, 2, func(e *event) { e.beat(2, 1) }, simulationError},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEvent(t, c.rules, c.entrants)
			c.before(e)
			want := make([]float64, c.entrants)
			everyOutcome(*e, 1, want)
			got := e.Chances(strengths)
			wantChances(t, got, want, c.within)
			wantChances(t, e.Chances(strengths), got, 0)
		})
	}
}

func TestEqualsInAGroupHaveEqualChances(t *testing.T) {
	even := func(_, _ bracket.ID) float64 { return 0.5 }
	wantChances(t, newEvent(t, bracket.Rules{}, 3).Chances(even), []float64{1. / 3, 1. / 3, 1. / 3}, simulationError)
}

// BenchmarkBracketOf256 builds an event at its start, when the chances take longest.
func BenchmarkBracketOf256(b *testing.B) {
	for _, name := range []string{"single", "double", "groups into single"} {
		e := newEvent(b, formats[name], bracket.MaxEntrants)
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				e.build()
			}
		})
		b.Run(name+"/chances", func(b *testing.B) {
			for b.Loop() {
				e.Chances(strengths)
			}
		})
	}
}
