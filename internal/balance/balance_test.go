package balance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func lineup(teams ...[]int) (players []Player) {
	for side, ratings := range teams {
		for _, r := range ratings {
			players = append(players, Player{r, Side(side)})
		}
	}
	return players
}

// outcome returns the number of moves, and the sizes and mean ratings that they lead to.
func outcome(players []Player) (moves int, sizes [3]int, means [2]int) {
	after := slices.Clone(players)
	for i, side := range Teams(players) {
		if side != players[i].Side {
			moves++
		}
		after[i].Side = side
		sizes[side]++
	}
	return moves, sizes, Means(after)
}

func TestTeams(t *testing.T) {
	for name, tt := range map[string]struct {
		players    []Player
		moves, gap int
	}{
		"fair already":              {lineup([]int{1800, 1200}, []int{1500, 1500}), 0, 0},
		"stacked":                   {lineup([]int{1800, 1700}, []int{1300, 1200}), 2, 0},
		"a small gain is no reason": {lineup([]int{1510, 1510}, []int{1500, 1500}), 0, 10},
		"one move mends sizes":      {lineup([]int{1600, 1400, 1550}, []int{1450}), 1, 0},
		"odd":                       {lineup([]int{1900, 1500, 1100}, []int{1600, 1400}), 0, 0},
		"odd, by one move":          {lineup([]int{1800, 1500, 1500}, []int{1200, 1500}), 1, 0},
		"all on one team":           {lineup([]int{1500, 1500, 1500, 1500}), 2, 0},
		"a third team":              {lineup([]int{1700}, []int{1600}, []int{1300, 1400}), 2, 0},
		"two players":               {lineup([]int{2000}, []int{1000}), 0, 1000},
		"nothing helps":             {lineup([]int{2500, 1500}, []int{1500, 1500}), 0, 500},
		"a full server of guests":   {lineup(slices.Repeat([]int{1500}, 70), slices.Repeat([]int{1500}, 58)), 6, 0},
		// Each swap takes 2 * 400 / 64 = 12.5 off the gap of 400.
		"a full server, stacked": {lineup(slices.Repeat([]int{1700}, 64), slices.Repeat([]int{1300}, 64)), 60, 25},
	} {
		moves, _, means := outcome(tt.players)
		if gap := max(means[0]-means[1], means[1]-means[0]); moves != tt.moves || gap < tt.gap-1 || gap > tt.gap+1 {
			t.Errorf("%s: %d moves leave the means %v, want %d moves and a gap of %d", name, moves, means, tt.moves, tt.gap)
		}
	}
}

func random(r *rand.Rand, n int) []Player {
	players := make([]Player, n)
	for i := range players {
		players[i] = Player{1000 + r.IntN(1000), Side(r.IntN(7) / 3)}
	}
	return players
}

func TestTeamsAreEvenAndStaySo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 2; n <= 128; n++ {
		players := random(r, n)
		_, sizes, means := outcome(players)
		if sizes[Neither] > 0 || sizes[First] < n/2 || sizes[Second] < n/2 {
			t.Errorf("%d players are split %v", n, sizes)
		}
		if n >= 12 && max(means[0]-means[1], means[1]-means[0]) > 2*Tolerance+1 {
			t.Errorf("%d players are left with the means %v", n, means)
		}
		for i, side := range Teams(players) {
			players[i].Side = side
		}
		if moves, _, _ := outcome(players); moves > 0 {
			t.Errorf("%d players who did as they were told get %d more moves", n, moves)
		}
	}
}

func BenchmarkTeams(b *testing.B) {
	for _, n := range []int{maxExact, 128} {
		players := random(rand.New(rand.NewPCG(1, 2)), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Teams(players)
			}
		})
	}
}
