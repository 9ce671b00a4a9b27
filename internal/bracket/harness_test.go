package bracket_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
)

var start = time.Date(2027, time.January, 9, 19, 0, 0, 0, time.UTC)

// event is facts that a test adds to, a minute apart. An entrant's id is their seed.
type event struct {
	*bracket.Bracket
	tb    testing.TB
	facts bracket.Facts
	now   time.Time
}

func newEvent(tb testing.TB, rules bracket.Rules, entrants int) *event {
	tb.Helper()
	e := &event{tb: tb, facts: bracket.Facts{Rules: rules, Start: start, Draw: 7}, now: start}
	for id := range bracket.ID(entrants) {
		e.facts.Entrants = append(e.facts.Entrants, id+1)
	}
	e.build()
	return e
}

func (e *event) build() {
	e.tb.Helper()
	var err error
	if e.Bracket, err = bracket.Build(e.facts); err != nil {
		e.tb.Fatal(err)
	}
}

func (e *event) tick() time.Time {
	e.now = e.now.Add(time.Minute)
	return e.now
}

func (e *event) between(a, b bracket.ID) *bracket.Pairing {
	e.tb.Helper()
	p := e.ReadyBetween(a, b)
	if p == nil {
		e.tb.Fatalf("%d and %d have no pairing to play", a, b)
	}
	return p
}

// score plays a game of the pairing that two entrants have.
func (e *event) score(a, b bracket.ID, forA, forB int) {
	e.tb.Helper()
	p := e.between(a, b)
	game := bracket.Game{Meeting: bracket.Meeting{Key: p.Key, Sides: [2]bracket.ID{a, b}}, Score: [2]int{forA, forB}, At: e.tick()}
	if left := p.Veto(e.now.Add(time.Hour)).Left; len(left) > 0 {
		game.Map = left[0]
	}
	switch {
	case forA > forB:
		game.Winner = a
	case forB > forA:
		game.Winner = b
	}
	e.facts.Games = append(e.facts.Games, game)
	e.build()
}

func (e *event) beat(winner, loser bracket.ID) {
	e.tb.Helper()
	e.score(winner, loser, 10, 5)
}

func (e *event) rule(key bracket.Key, ruling bracket.Ruling) {
	ruling.Meeting, ruling.At = e.Pairing(key).Meeting, e.tick()
	e.facts.Rulings = append(e.facts.Rulings, ruling)
	e.build()
}

func (e *event) exit(id bracket.ID, disqualified bool) {
	e.facts.Exits = append(e.facts.Exits, bracket.Exit{Entrant: id, Disqualified: disqualified, At: e.tick()})
	e.build()
}

func (e *event) ready() (ready []*bracket.Pairing) {
	for _, p := range e.Pairings {
		if p.State == bracket.Ready {
			ready = append(ready, p)
		}
	}
	return ready
}

// playWave plays one game in about three quarters of the pairings that are ready. One game in ten is drawn.
func (e *event) playWave(dice *rand.Rand) {
	e.tb.Helper()
	ready := e.ready()
	if len(ready) == 0 {
		e.tb.Fatal("the event is not finished, and has nothing to play")
	}
	for _, p := range ready {
		if dice.IntN(4) == 0 {
			continue
		}
		game := bracket.Game{Meeting: p.Meeting, Score: [2]int{5, 5}, At: e.tick()}
		if side := dice.IntN(2); dice.IntN(10) != 0 {
			game.Winner = p.Sides[side]
			game.Score[side] += 1 + dice.IntN(3)
		}
		e.facts.Games = append(e.facts.Games, game)
	}
	e.build()
}

func (e *event) playOut(dice *rand.Rand) {
	e.tb.Helper()
	for !e.Finished {
		e.playWave(dice)
	}
}

func (e *event) places() (places []int) {
	for _, entrant := range e.Entrants {
		places = append(places, entrant.Place)
	}
	return places
}

// turnouts are the numbers of entrants that every property is tried with.
func turnouts() []int {
	all := []int{129, bracket.MaxEntrants}
	for n := bracket.MinEntrants; n <= 64; n++ {
		all = append(all, n)
	}
	return all
}

// strengths gives lower ids the better of a game, by the Bradley-Terry model.
func strengths(a, b bracket.ID) float64 { return float64(b) / float64(a+b) }
