// Package balance finds the fairest two teams that the fewest moves can make.
//
// Teams are fair if their sizes differ by at most one and their mean ratings are close, since the
// mean is what a win chance is worked out from.
package balance

import (
	"math"
	"slices"
)

const (
	// Tolerance is the gap in mean rating that is not worth a further move. It is about 3 % of win chance.
	Tolerance = 15
	// maxExact is the most players for whom every split is tried.
	maxExact = 16
)

// Side is one of the two teams, or neither.
type Side uint8

// The sides.
const (
	First Side = iota
	Second
	Neither
)

// Player is someone to place, and where they are now.
type Player struct {
	Rating int
	Side   Side
}

// Teams returns a side for each of two or more players. Of the splits within [Tolerance] of the
// fairest, it takes one with the fewest moves. Past 16 players it looks only one swap ahead.
func Teams(players []Player) []Side {
	if len(players) <= maxExact {
		return exact(players)
	}
	return stepwise(players)
}

// Means returns the mean rating of each side, or 0 for one that is empty.
func Means(players []Player) (means [2]int) {
	t := tallyOf(players)
	for side := range means {
		means[side] = int(math.Round(t.mean(Side(side))))
	}
	return means
}

// tally holds the size and the sum of ratings of each Side.
type tally struct{ size, sum [3]int }

func tallyOf(players []Player) (t tally) {
	for _, p := range players {
		t.size[p.Side]++
		t.sum[p.Side] += p.Rating
	}
	return t
}

func (t tally) moved(p Player, to Side) tally {
	t.size[p.Side]--
	t.sum[p.Side] -= p.Rating
	t.size[to]++
	t.sum[to] += p.Rating
	return t
}

func (t tally) mean(s Side) float64 { return float64(t.sum[s]) / float64(max(t.size[s], 1)) }

func (t tally) gap() float64 { return math.Abs(t.mean(First) - t.mean(Second)) }

func (t tally) even() bool {
	return t.size[Neither] == 0 && max(t.size[First]-t.size[Second], t.size[Second]-t.size[First]) <= 1
}

// A split is a side for each player, and the gap between those teams.
type split struct {
	sides []Side
	gap   float64
}

// firstFairEnough picks among splits that are in order of their number of moves.
func firstFairEnough(splits []split) []Side {
	least := math.Inf(1)
	for _, s := range splits {
		least = min(least, s.gap)
	}
	return splits[slices.IndexFunc(splits, func(s split) bool { return s.gap <= least+Tolerance })].sides
}

func exact(players []Player) []Side {
	fairest := slices.Repeat([]split{{gap: math.Inf(1)}}, len(players)+1) // by number of moves
	start, sides := tallyOf(players), make([]Side, len(players))
	for bits := range 1 << len(players) {
		t, moves := start, 0
		for i, p := range players {
			if sides[i] = Side(bits >> i & 1); sides[i] != p.Side {
				t, moves = t.moved(p, sides[i]), moves+1
			}
		}
		if t.even() && t.gap() < fairest[moves].gap {
			fairest[moves] = split{slices.Clone(sides), t.gap()}
		}
	}
	return firstFairEnough(fairest)
}

func stepwise(players []Player) []Side {
	players = slices.Clone(players)
	for t := tallyOf(players); !t.even(); t = tallyOf(players) {
		fillSmallerTeam(players, t)
	}
	var splits []split
	for better := true; better; better = swapBestPair(players) {
		s := split{gap: tallyOf(players).gap()}
		for _, p := range players {
			s.sides = append(s.sides, p.Side)
		}
		if splits = append(splits, s); s.gap <= Tolerance {
			break
		}
	}
	return firstFairEnough(splits)
}

// fillSmallerTeam moves the player who leaves the least gap, and first those who are on neither team.
func fillSmallerTeam(players []Player, t tally) {
	from, to := First, Second
	if t.size[First] < t.size[Second] {
		from, to = Second, First
	}
	if t.size[Neither] > 0 {
		from = Neither
	}
	best, least := 0, math.Inf(1)
	for i, p := range players {
		if gap := t.moved(p, to).gap(); p.Side == from && gap < least {
			best, least = i, gap
		}
	}
	players[best].Side = to
}

// swapBestPair swaps the two opponents who narrow the gap most, and reports whether there are any.
func swapBestPair(players []Player) bool {
	t := tallyOf(players)
	least, a, b := t.gap(), 0, 0
	for i, p := range players {
		for j, q := range players {
			if p.Side != First || q.Side != Second {
				continue
			}
			if gap := t.moved(p, Second).moved(q, First).gap(); gap < least {
				least, a, b = gap, i, j
			}
		}
	}
	players[a].Side, players[b].Side = players[b].Side, players[a].Side
	return a != b
}
