package bracket

import "math/rand/v2"

// The size of a simulation. It plays about simulatedPairings in all, which takes a few milliseconds. That is 13,000
// runs of a double elimination of 8, good to 0.5 points, and 400 of one of 256, good to 2.5.
const (
	simulatedPairings = 200_000
	minRuns, maxRuns  = 100, 20_000
	// groupPairingCost is how many pairings of the knockout take as long as one of a group, with its table.
	groupPairingCost = 4
	// simulatedMargin is the most by which a simulated game is won. It only breaks ties.
	simulatedMargin = 20
)

// simulation plays the rest of an event. Entrants are known by seed, and 0 is nobody.
type simulation struct {
	*odds
	dice *rand.PCG
	// seats holds the entrant of each side that is open or that feeds an open one.
	seats  []int
	groups []simulatedGroup
	steps  []step
	// title is the seat of the winner.
	title int
}

// step is an open pairing of the knockout. Its fields are indexes of the simulation's seats.
type step struct {
	pairing       *Pairing
	sides         [2]int
	winner, loser int
}

// simulatedGroup is a group that is not done.
type simulatedGroup struct {
	soFar, tally *tally
	seeds        []int
	open         []openPairing
	// firstSeat is that of its winner, whom the other places follow.
	firstSeat int
}

// openPairing is a group's pairing as far as it has been played.
type openPairing struct {
	pairing *Pairing
	members [2]int
	soFar   outcome
	draws   int
}

func newSimulation(o *odds) *simulation {
	b := o.bracket
	s := &simulation{odds: o, dice: rand.NewPCG(b.draw, 0)}
	seatOf := map[Source]int{}
	for _, g := range b.Groups {
		if !g.Done {
			s.addGroup(g, seatOf)
		}
	}
	for _, p := range b.knockout() {
		if p.State.Decided() || p.Round.Stage == ThirdPlace {
			continue
		}
		st := step{pairing: p, winner: s.addSeat(0), loser: s.addSeat(0)}
		for i, from := range p.From {
			var open bool
			if st.sides[i], open = seatOf[from]; !open {
				st.sides[i] = s.addSeat(b.contender(p.Sides[i]))
			}
		}
		seatOf[Source{Pairing: p}], seatOf[Source{Pairing: p, Loser: true}] = st.winner, st.loser
		s.steps, s.title = append(s.steps, st), st.winner
	}
	return s
}

func (s *simulation) addSeat(seed int) int {
	s.seats = append(s.seats, seed)
	return len(s.seats) - 1
}

func (s *simulation) addGroup(g *Group, seatOf map[Source]int) {
	group := simulatedGroup{soFar: s.bracket.tally(g), tally: s.bracket.tally(g), firstSeat: len(s.seats)}
	for i, id := range g.members {
		group.seeds = append(group.seeds, s.bracket.contender(id))
		seatOf[Source{Group: g, Place: i + 1}] = s.addSeat(0)
	}
	for p := range g.pairings {
		if !p.State.Decided() {
			group.open = append(group.open, openPairing{p, g.indexes(p), p.outcome(), len(p.Games) - p.Wins[0] - p.Wins[1]})
		}
	}
	s.groups, s.title = append(s.groups, group), group.firstSeat
}

// run counts each entrant's titles.
func (s *simulation) run(titles []float64) {
	cost := len(s.steps)
	for _, g := range s.groups {
		cost += groupPairingCost * max(len(g.open), len(g.seeds))
	}
	for range min(max(simulatedPairings/cost, minRuns), maxRuns) {
		for i := range s.groups {
			s.playGroup(&s.groups[i])
		}
		s.playKnockout()
		if seed := s.seats[s.title]; seed != 0 {
			titles[seed-1]++
		}
	}
}

func (s *simulation) happens(chance float64) bool {
	return float64(s.dice.Uint64()>>11) < chance*(1<<53)
}

func (s *simulation) playGroup(g *simulatedGroup) {
	copy(g.tally.rows, g.soFar.rows)
	for _, open := range g.open {
		o, chance := open.soFar, s.game(g.seeds[open.members[0]], g.seeds[open.members[1]])
		for !open.pairing.won(o.wins, open.draws) {
			side := 1
			if s.happens(chance) {
				side = 0
			}
			o.wins[side]++
			o.score[side] += 1 + int(s.dice.Uint64()%simulatedMargin)
		}
		g.tally.add(open.members, o)
	}
	var order [MaxGroupSize]int
	for place, member := range g.tally.rank(order[:0]) {
		s.seats[g.firstSeat+place] = g.seeds[member]
	}
}

func (s *simulation) playKnockout() {
	for i := range s.steps {
		st := &s.steps[i]
		winner, loser := s.seats[st.sides[0]], s.seats[st.sides[1]]
		// The second side of a replay has won the grand final, and has the title if it came to it unbeaten.
		needless := st.pairing == s.bracket.replay && i > 0 && loser == s.seats[s.steps[i-1].sides[0]]
		if winner == 0 || loser != 0 && (needless || !s.happens(s.pairing(st.pairing, winner, loser))) {
			winner, loser = loser, winner
		}
		s.seats[st.winner], s.seats[st.loser] = winner, loser
	}
}
