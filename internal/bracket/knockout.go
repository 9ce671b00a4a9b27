package bracket

import (
	"math/bits"
	"slices"
	"strconv"
	"time"
)

// knockout returns the pairings that follow those of the groups.
func (b *Bracket) knockout() []*Pairing {
	if len(b.Rounds) == 0 {
		return nil
	}
	return b.Pairings[b.Rounds[0].Pairings[0].Number-1:]
}

func (b *Bracket) layOutKnockout() {
	if b.Rules.Knockout == NoKnockout {
		return
	}
	winners := b.layOutWinners(b.firstRound())
	last := len(winners) - 1
	b.final = winners[last].Pairings[0]
	switch {
	case b.Rules.Knockout == Double:
		b.layOutGrandFinal(Source{Pairing: b.final}, b.layOutLosers(winners))
	case b.Rules.ThirdPlace && last > 0:
		semis := winners[last-1].Pairings
		r := b.addRound(Round{Stage: ThirdPlace, Number: 1, Name: "Third place", BestOf: b.Rules.BestOf.before(1), depth: b.final.Round.depth - 1})
		b.addAll(r, losersOf(semis))
	}
}

// firstRound returns the sides of the first round, two by two. Their number is a power of two.
func (b *Bracket) firstRound() []Source {
	seeded := b.qualifiers()
	if seeded == nil {
		for _, e := range b.Entrants {
			seeded = append(seeded, Source{Seed: e.Seed})
		}
	}
	order := seedOrder(len(seeded))
	sides := make([]Source, len(order))
	for i, seed := range order {
		if seed < len(seeded) {
			sides[i] = seeded[seed]
		}
	}
	return sides
}

// seedOrder lists seeds from 0 down a bracket with room for n, so that the best meets the worst in each round
// if no game is an upset. The seeds from n on are byes, which therefore go to the best.
func seedOrder(n int) []int {
	order := []int{0}
	for size := 2; len(order) < n; size *= 2 {
		next := make([]int, 0, size)
		for _, seed := range order {
			next = append(next, seed, size-1-seed)
		}
		order = next
	}
	return order
}

func (b *Bracket) layOutWinners(sides []Source) (rounds []*Round) {
	count := bits.Len(uint(len(sides))) - 1
	for number := 1; number <= count; number++ {
		toGo := count - number
		r := Round{Stage: Winners, Number: number, depth: 2 * number}
		if b.Rules.Knockout == Double {
			r.Name, r.BestOf = roundName("Winners' ", number, toGo, "final", "semi-finals"), b.Rules.BestOf.before(toGo+1)
			r.depth = max(1, 2*(number-1)) // that of the losers' round which it feeds
		} else {
			r.Name, r.BestOf = roundName("", number, toGo, "Final", "Semi-finals", "Quarter-finals"), b.Rules.BestOf.before(toGo)
		}
		rounds = append(rounds, b.addRound(r))
		sides = b.addAll(rounds[number-1], sides)
	}
	return rounds
}

// layOutLosers adds the losers' bracket, and returns where its champion comes from. Its odd rounds halve the
// field, and in its even rounds the survivors meet those who drop from the winners' bracket.
func (b *Bracket) layOutLosers(winners []*Round) Source {
	count, number := 2*(len(winners)-1), 0
	addRound := func(sides []Source) []Source {
		number++
		name := roundName("Losers' ", number, count-number, "final", "semi-final")
		return b.addAll(b.addRound(Round{Stage: Losers, Number: number, Name: name, BestOf: b.Rules.BestOf.before(count - number + 1), depth: number}), sides)
	}
	survivors := losersOf(winners[0].Pairings)
	for i, r := range winners[1:] {
		survivors = addRound(survivors)
		var sides []Source
		for j, dropped := range crossed(losersOf(r.Pairings), i) {
			sides = append(sides, dropped, survivors[j])
		}
		survivors = addRound(sides)
	}
	return survivors[0]
}

// crossed reorders those who drop into the losers' bracket, differently each time, so that they do not soon meet
// someone whom they have beaten.
func crossed(dropped []Source, drop int) []Source {
	if drop%4 < 2 {
		slices.Reverse(dropped)
	}
	if half := len(dropped) / 2; drop%4 == 1 || drop%4 == 2 {
		return slices.Concat(dropped[half:], dropped[:half])
	}
	return dropped
}

func (b *Bracket) layOutGrandFinal(unbeaten, challenger Source) {
	r := Round{Stage: GrandFinal, Number: 1, Name: "Grand final", BestOf: b.Rules.BestOf.before(0), depth: 2 * len(b.Rounds)}
	b.final = b.add(b.addRound(r), keyPrefixes[GrandFinal], unbeaten, challenger)
	if !b.Rules.OneFinal {
		r.Number, r.Name, r.depth = 2, "Second grand final", r.depth+1
		b.replay = b.add(b.addRound(r), keyPrefixes[GrandFinal], Source{Pairing: b.final, Loser: true}, Source{Pairing: b.final})
	}
}

var keyPrefixes = [...]string{GroupStage: "g", Winners: "w", Losers: "l", GrandFinal: "f", ThirdPlace: "t"}

func (b *Bracket) addRound(r Round) *Round {
	b.Rounds = append(b.Rounds, &r)
	return &r
}

// addAll pairs sides two by two, and returns the winners.
func (b *Bracket) addAll(r *Round, sides []Source) []Source {
	winners := make([]Source, 0, len(sides)/2)
	for pair := range slices.Chunk(sides, 2) {
		winners = append(winners, Source{Pairing: b.add(r, keyPrefixes[r.Stage], pair[0], pair[1])})
	}
	return winners
}

func losersOf(pairings []*Pairing) []Source {
	losers := make([]Source, len(pairings))
	for i, p := range pairings {
		losers[i] = Source{Pairing: p, Loser: true}
	}
	return losers
}

// roundName names a round that has toGo rounds after it. The names of the last rounds are given last first.
func roundName(prefix string, number, toGo int, last ...string) string {
	switch {
	case toGo < len(last):
		return prefix + last[toGo]
	case prefix == "":
		return "Round " + strconv.Itoa(number)
	}
	return prefix + "round " + strconv.Itoa(number)
}

// playKnockout fills in a pairing's sides from the earlier ones, and applies its facts.
func (b *Bracket) playKnockout(p *Pairing, facts *pairingFacts) {
	if p == b.replay && b.final.State.Decided() && (b.final.Loser == 0 || b.final.Winner == b.final.Sides[0]) {
		p.State, p.DecidedAt = Unneeded, b.final.DecidedAt
		return
	}
	p.metAt = b.start
	settled := true
	for i, from := range p.From {
		id, since, known := b.resolve(from)
		p.Sides[i], p.Empty[i] = id, known && id == 0
		if p.Empty[i] && (p.emptyAt.IsZero() || since.Before(p.emptyAt)) {
			p.emptyAt = later(since, b.start)
		}
		p.metAt, settled = later(p.metAt, since), settled && known
	}
	switch {
	case !settled:
	case p.Known():
		p.ReadyAt = later(p.metAt, facts.restart)
		p.dueAt = p.ReadyAt
		p.play(facts)
	default:
		alone := max(p.Sides[0], p.Sides[1])
		if alone != 0 && b.Entrant(alone).goneBy(p.metAt) {
			alone = 0
		}
		p.decide(Bye, alone, p.metAt)
	}
}

// resolve returns whom a source sends and since when, if that is known. It may be known to send nobody.
func (b *Bracket) resolve(from Source) (id ID, since time.Time, known bool) {
	switch p := from.Pairing; {
	case from.Seed != 0:
		return b.Entrants[from.Seed-1].ID, b.start, true
	case from.Group != nil && !from.Group.Done:
		return 0, since, false
	case from.Group != nil:
		if row := from.Group.Table[from.Place-1]; row.Advances {
			id = row.Entrant
		}
		return id, from.Group.DoneAt, true
	case p == nil:
		return 0, since, true
	case from.Loser && (p.Empty[0] || p.Empty[1]):
		return 0, p.emptyAt, true
	case from.Loser:
		return p.Loser, p.DecidedAt, p.State.Decided()
	default:
		return p.Winner, p.DecidedAt, p.State.Decided()
	}
}

// goneBy reports whether an entrant had left the event by a time.
func (e *Entrant) goneBy(t time.Time) bool { return e.Exit != nil && !e.Exit.At.After(t) }
