package bracket_test

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/bracket"
)

var formats = map[string]bracket.Rules{
	"single":             {Knockout: bracket.Single},
	"single with third":  {Knockout: bracket.Single, ThirdPlace: true, BestOf: bracket.BestOf{SemiFinals: 3}},
	"double":             {Knockout: bracket.Double, BestOf: bracket.BestOf{Final: 3}},
	"double, one final":  {Knockout: bracket.Double, OneFinal: true},
	"groups into single": {Knockout: bracket.Single, Groups: 8, Advance: 2, BestOf: bracket.BestOf{Groups: 3}},
	"groups into double": {Knockout: bracket.Double, Groups: 3, Advance: 3},
	"round robin":        {},
}

// eachEvent starts an event of each turnout, and gives it dice of its own.
func eachEvent(t *testing.T, formatNames []string, check func(t *testing.T, e *event, dice *rand.Rand)) {
	t.Helper()
	for name, rules := range formats {
		if formatNames != nil && !slices.Contains(formatNames, name) {
			continue
		}
		for _, n := range turnouts() {
			if rules.Knockout != bracket.NoKnockout || n <= bracket.MaxGroupSize {
				t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) {
					check(t, newEvent(t, rules, n), rand.New(rand.NewPCG(uint64(n), uint64(len(name)))))
				})
			}
		}
	}
}

func TestEveryEventEndsWithOneWinner(t *testing.T) {
	t.Parallel()
	eachEvent(t, nil, func(t *testing.T, e *event, dice *rand.Rand) {
		e.playOut(dice)
		checkPlaces(t, e)
		if e.Winner == 0 || slices.Contains(e.places(), 0) {
			t.Errorf("the winner is %d, and the places are %v", e.Winner, e.places())
		}
		keys := map[bracket.Key]bool{}
		for i, p := range e.Pairings {
			if keys[p.Key] || len(p.Key) > bracket.MaxKeyLength || e.Numbered(i+1) != p || e.Pairing(p.Key) != p {
				t.Errorf("pairing %d has the key %q", i+1, p.Key)
			}
			keys[p.Key] = true
		}
	})
}

// checkPlaces holds a finished event to this: a place is one more than the number of entrants above it.
func checkPlaces(t *testing.T, e *event) {
	t.Helper()
	for _, entrant := range e.Entrants {
		above := 0
		if e.Winner == 0 {
			above++
		}
		for _, place := range e.places() {
			if place != 0 && place < entrant.Place {
				above++
			}
		}
		disqualified := entrant.Exit != nil && entrant.Exit.Disqualified
		if disqualified != (entrant.Place == 0) || !disqualified && entrant.Place != above+1 {
			t.Fatalf("%d has place %d among %v", entrant.ID, entrant.Place, e.places())
		}
		if won := entrant.ID == e.Winner; won != (entrant.Place == 1) || won == entrant.Out {
			t.Fatalf("%d has won, and another stands as %+v", e.Winner, entrant)
		}
	}
}

func TestNobodyIsOutBeforeASecondLoss(t *testing.T) {
	t.Parallel()
	eachEvent(t, []string{"double", "double, one final"}, func(t *testing.T, e *event, dice *rand.Rand) {
		for !e.Finished {
			e.playWave(dice)
			losses := map[bracket.ID]int{}
			for _, p := range e.Pairings {
				losses[p.Loser]++
			}
			for _, entrant := range e.Entrants {
				lostTheOneFinal := e.Rules.OneFinal && e.Pairing("f1-1").Loser == entrant.ID
				if lost := losses[entrant.ID]; lost > 2 || entrant.Out != (lost == 2 || lostTheOneFinal) {
					t.Fatalf("after %d losses, %d stands as %+v", lost, entrant.ID, entrant)
				}
			}
		}
	})
}

func TestTopSeedsGetTheByes(t *testing.T) {
	t.Parallel()
	eachEvent(t, []string{"single", "double"}, func(t *testing.T, e *event, _ *rand.Rand) {
		n := len(e.Entrants)
		size := 1 << bits.Len(uint(n-1))
		for _, p := range e.Rounds[0].Pairings {
			top := int(p.Sides[0])
			if bye := p.State == bracket.Bye; bye != (top <= size-n) || !bye && top+int(p.Sides[1]) != size+1 {
				t.Errorf("%v is %s", p.Meeting, p.State)
			}
		}
	})
}

func TestSeedsFinishInOrderWithoutUpsets(t *testing.T) {
	t.Parallel()
	eachEvent(t, []string{"single", "double, one final"}, func(t *testing.T, e *event, _ *rand.Rand) {
		for !e.Finished {
			for _, p := range e.ready() {
				e.facts.Games = append(e.facts.Games, bracket.Game{Meeting: p.Meeting, Winner: min(p.Sides[0], p.Sides[1]), At: e.tick()})
			}
			e.build()
		}
		if !slices.IsSorted(e.places()) {
			t.Errorf("the places by seed are %v", e.places())
		}
	})
}

func TestAllInAGroupMeetOnce(t *testing.T) {
	t.Parallel()
	eachEvent(t, []string{"groups into single", "groups into double", "round robin"}, func(t *testing.T, e *event, dice *rand.Rand) {
		e.playOut(dice)
		seen := 0
		for _, g := range e.Groups {
			met := map[[2]bracket.ID]*bracket.Pairing{}
			for _, r := range g.Rounds {
				playing := map[bracket.ID]bool{}
				for _, p := range r.Pairings {
					a, b := p.Sides[0], p.Sides[1]
					if met[p.Sides] != nil || playing[a] || playing[b] {
						t.Fatalf("%v is one too many", p.Meeting)
					}
					met[[2]bracket.ID{a, b}], met[[2]bracket.ID{b, a}], playing[a], playing[b] = p, p, true, true
				}
			}
			size := len(g.Table)
			if len(met) != size*(size-1) || size < len(e.Entrants)/len(e.Groups) {
				t.Fatalf("%s has %d entrants and %d pairings", g.Name, size, len(met)/2)
			}
			seen += size
			checkTable(t, g.Table, met)
		}
		if seen != len(e.Entrants) {
			t.Errorf("the groups hold %d entrants", seen)
		}
	})
}

// checkTable works out the stated order from the games alone.
func checkTable(t *testing.T, table []bracket.Row, met map[[2]bracket.ID]*bracket.Pairing) {
	t.Helper()
	against := func(a, b bracket.ID) (points, games, score int) {
		if a == b {
			return 0, 0, 0
		}
		for _, g := range met[[2]bracket.ID{a, b}].Games {
			lead := g.Score[g.Side(a)] - g.Score[g.Side(b)]
			games, score = games+cmp.Compare(lead, 0), score+lead
		}
		return [...]int{0, 1, 3}[1+cmp.Compare(games, 0)], games, score
	}
	var previous []int
	for _, row := range table {
		key := []int{0, 0, 0, 0, -int(row.Entrant)}
		for _, other := range table {
			points, games, score := against(row.Entrant, other.Entrant)
			key[0], key[2], key[3] = key[0]+points, key[2]+games, key[3]+score
			if other.Points == row.Points {
				key[1] += points
			}
		}
		if key[0] != row.Points || previous != nil && slices.Compare(previous, key) <= 0 {
			t.Fatalf("%+v, which should have %v, stands below %v", row, key, previous)
		}
		previous = key
	}
}

func TestGroupMatesAreKeptApart(t *testing.T) {
	t.Parallel()
	for groups := 2; groups <= 32; groups++ {
		for advance := 2; advance <= 5; advance++ {
			e := newEvent(t, bracket.Rules{Knockout: bracket.Single, Groups: groups, Advance: advance}, groups*advance)
			first, halves := e.Rounds[0].Pairings, map[*bracket.Group]int{}
			for i, p := range first {
				a, b := p.From[0], p.From[1]
				if a.Group == b.Group || b.Group != nil && a.Place > b.Place {
					t.Errorf("%d groups, %d advance: %s has places %d and %d, the first of %s", groups, advance, p.Key, a.Place, b.Place, a.Group.Name)
				}
				halves[a.Group] |= 1 << (2 * i / len(first))
				halves[b.Group] |= 1 << (2 * i / len(first))
			}
			for _, g := range e.Groups {
				if advance == 2 && halves[g] != 0b11 {
					t.Errorf("%d groups: the two of %s can meet before the final", groups, g.Name)
				}
			}
		}
	}
}

// TestMishapsLeaveAConsistentEvent also checks that nothing but a correction changes what was decided.
func TestMishapsLeaveAConsistentEvent(t *testing.T) {
	t.Parallel()
	eachEvent(t, nil, func(t *testing.T, e *event, dice *rand.Rand) {
		checkAt := dice.IntN(6)
		for wave := 0; !e.Finished; wave++ {
			before, ready := e.Bracket, e.ready()
			switch p := ready[dice.IntN(len(ready))]; dice.IntN(8) {
			case 0:
				e.exit(1+dice.Int64N(int64(len(e.Entrants))), dice.IntN(2) == 0)
			case 1:
				e.rule(p.Key, bracket.Ruling{Walkover: true, Winner: p.Sides[dice.IntN(2)]})
			case 2:
				e.rule(p.Key, bracket.Ruling{Walkover: true})
			default:
				e.playWave(dice)
			}
			for i, p := range e.Pairings {
				if was := before.Pairings[i]; was.State.Decided() && (was.Meeting != p.Meeting || was.Winner != p.Winner) {
					t.Fatalf("%v, won by %d, has become %v, won by %d", was.Meeting, was.Winner, p.Meeting, p.Winner)
				}
				if p.State == bracket.Ready && (e.Entrant(p.Sides[0]).Exit != nil || e.Entrant(p.Sides[1]).Exit != nil) {
					t.Fatalf("%v waits for someone who has left", p.Meeting)
				}
			}
			if wave == checkAt && len(e.Entrants)%4 == 1 {
				checkChances(t, e)
			}
		}
		checkPlaces(t, e)
		checkChances(t, e)
	})
}

func checkChances(t *testing.T, e *event) {
	t.Helper()
	var sum, want float64
	for i, chance := range e.Chances(strengths) {
		if sum += chance; !e.Entrants[i].Out {
			want = 1
		} else if chance != 0 {
			t.Fatalf("%d is out, and has a chance of %v", i+1, chance)
		}
	}
	if math.Abs(sum-want) > 1e-9 {
		t.Fatalf("the chances add up to %v, want %v", sum, want)
	}
}
