package bracket

// Chances returns each entrant's chance of the title, by seed. They add up to 1, unless nobody is left to take it.
//
// game gives the chance that a wins one game against b, and is asked at most once for each pair. The chances of a
// single elimination are exact once its groups are done. All others come from playing the rest of the event many
// times over, with the same dice for the same event.
func (b *Bracket) Chances(game func(a, b ID) float64) []float64 {
	chances := make([]float64, len(b.Entrants))
	o := &odds{bracket: b, ask: game}
	switch {
	case b.titleDecided():
		if seed := b.seeds[b.leader()]; seed != 0 {
			chances[seed-1] = 1
		}
		return chances
	case b.Rules.Knockout == Single && b.groupsDone():
		for _, c := range o.winnerOf(b.final) {
			chances[c.seed-1] = c.chance
		}
	default:
		newSimulation(o).run(chances)
	}
	var sum float64
	for _, chance := range chances {
		sum += chance
	}
	for i := range chances {
		if sum > 0 {
			chances[i] /= sum
		}
	}
	return chances
}

func (b *Bracket) groupsDone() bool {
	for _, g := range b.Groups {
		if !g.Done {
			return false
		}
	}
	return true
}

// contender returns the seed of an entrant who is still in the event, and else 0.
func (b *Bracket) contender(id ID) int {
	if e := b.Entrant(id); e != nil && e.Exit == nil {
		return e.Seed
	}
	return 0
}

// odds gives the chances between entrants, who are known by seed.
type odds struct {
	bracket *Bracket
	ask     func(a, b ID) float64
	// known has a cell for each pair, which is 0 until it is asked for.
	known []float64
}

// leastChance keeps a game from being certain, and a known chance from looking unknown.
const leastChance = 1e-9

func (o *odds) game(a, b int) float64 {
	if a > b {
		return 1 - o.game(b, a)
	}
	entrants := o.bracket.Entrants
	if o.known == nil {
		o.known = make([]float64, len(entrants)*len(entrants)/2)
	}
	cell := &o.known[(b-1)*(b-2)/2+a-1]
	if *cell == 0 {
		*cell = min(max(o.ask(entrants[a-1].ID, entrants[b-1].ID), leastChance), 1-leastChance)
	}
	return *cell
}

// pairing returns the chance that a, as its first side, wins a pairing of the knockout from where it stands.
func (o *odds) pairing(p *Pairing, a, b int) float64 {
	game, toWin := o.game(a, b), p.Round.BestOf/2+1
	own, other := toWin-p.Wins[0], toWin-p.Wins[1]
	// It takes its last game after losing fewer than the other side needs: a negative binomial.
	term := game
	for range own - 1 {
		term *= game
	}
	sum := term
	for lost := 1; lost < other; lost++ {
		term *= (1 - game) * float64(own+lost-1) / float64(lost)
		sum += term
	}
	return sum
}

// candidate is an entrant who may fill a side.
type candidate struct {
	seed   int
	chance float64
}

// winnerOf returns who may win a pairing of a single elimination. Its two sides come from apart, so their chances multiply.
func (o *odds) winnerOf(p *Pairing) []candidate {
	if p.State.Decided() {
		return o.surely(p.Winner)
	}
	var sides [2][]candidate
	for i, from := range p.From {
		if sides[i] = o.surely(p.Sides[i]); p.Sides[i] == 0 && from.Pairing != nil {
			sides[i] = o.winnerOf(from.Pairing)
		}
	}
	if len(sides[0]) == 0 || len(sides[1]) == 0 {
		return append(sides[0], sides[1]...)
	}
	winners := make([]candidate, len(sides[0])+len(sides[1]))
	for i, a := range sides[0] {
		for j, b := range sides[1] {
			meet, chance := a.chance*b.chance, o.pairing(p, a.seed, b.seed)
			one, other := &winners[i], &winners[len(sides[0])+j]
			*one = candidate{a.seed, one.chance + meet*chance}
			*other = candidate{b.seed, other.chance + meet*(1-chance)}
		}
	}
	return winners
}

func (o *odds) surely(id ID) []candidate {
	if seed := o.bracket.contender(id); seed != 0 {
		return []candidate{{seed, 1}}
	}
	return nil
}
