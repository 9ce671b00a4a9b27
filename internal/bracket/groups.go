package bracket

import (
	"math/bits"
	"strconv"
	"strings"
	"time"
)

// Group is entrants who all meet once.
type Group struct {
	// Name is such as "Group B", or "Round robin" if there is no other.
	Name   string
	Rounds []*Round
	// Table is best first.
	Table []Row
	// Done is set once all of its pairings are decided.
	Done   bool
	DoneAt time.Time

	// members are by seed.
	members []ID
}

// layOutGroups deals the seeds out forth and back, which makes the groups about equally strong.
func (b *Bracket) layOutGroups() {
	count := b.Rules.Groups
	if count == 0 {
		return
	}
	for i := range count {
		b.Groups = append(b.Groups, &Group{Name: "Group " + groupLetters(i)})
	}
	if count == 1 {
		b.Groups[0].Name = "Round robin"
	}
	for i, e := range b.Entrants {
		at := i % count
		if i/count%2 == 1 {
			at = count - 1 - at
		}
		b.Groups[at].members = append(b.Groups[at].members, e.ID)
	}
	for i, g := range b.Groups {
		b.layOutRoundRobin(g, keyPrefixes[GroupStage]+strings.ToLower(groupLetters(i)))
	}
}

// groupLetters counts A to Z, and then AA, AB and so on.
func groupLetters(i int) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	last := string(letters[i%len(letters)])
	if i < len(letters) {
		return last
	}
	return groupLetters(i/len(letters)-1) + last
}

// layOutRoundRobin uses the circle method: the top seed stays put while the others move round, so that it meets
// the second seed last. In a group of odd size, whoever faces the empty seat rests.
func (b *Bracket) layOutRoundRobin(g *Group, prefix string) {
	seats := len(g.members) + len(g.members)%2
	for round := range seats - 1 {
		r := &Round{Stage: GroupStage, Number: round + 1, Name: g.Name + ", round " + strconv.Itoa(round+1), BestOf: max(1, b.Rules.BestOf.Groups)}
		g.Rounds = append(g.Rounds, r)
		memberAt := func(seat int) int {
			if seat == 0 {
				return 0
			}
			return 1 + (seat-1+seats-1-round)%(seats-1)
		}
		for seat := range seats / 2 {
			one, other := memberAt(seat), memberAt(seats-1-seat)
			if max(one, other) < len(g.members) {
				sides := [2]ID{g.members[min(one, other)], g.members[max(one, other)]}
				b.add(r, prefix, Source{Seed: b.seeds[sides[0]]}, Source{Seed: b.seeds[sides[1]]}).Sides = sides
			}
		}
	}
}

// playGroups applies the facts to the groups. Their pairings may be played in any order, but a veto's clock runs
// only once both sides have played their earlier rounds.
func (b *Bracket) playGroups(facts sortedFacts) {
	for _, g := range b.Groups {
		freeSince, busy := map[ID]time.Time{}, map[ID]bool{}
		g.Done = true
		for p := range g.pairings {
			p.metAt, p.ReadyAt = b.start, later(b.start, facts.of(p).restart)
			if !busy[p.Sides[0]] && !busy[p.Sides[1]] {
				p.dueAt = later(p.ReadyAt, later(freeSince[p.Sides[0]], freeSince[p.Sides[1]]))
			}
			p.play(facts.of(p))
			for _, id := range p.Sides {
				freeSince[id], busy[id] = later(freeSince[id], p.DecidedAt), busy[id] || !p.State.Decided()
			}
			g.Done, g.DoneAt = g.Done && p.State.Decided(), later(g.DoneAt, p.DecidedAt)
		}
		if !g.Done {
			g.DoneAt = time.Time{}
		}
		g.Table = b.tally(g).table(b.Rules.Advance)
	}
}

// pairings yields the group's pairings, round by round.
func (g *Group) pairings(yield func(*Pairing) bool) {
	for _, r := range g.Rounds {
		for _, p := range r.Pairings {
			if !yield(p) {
				return
			}
		}
	}
}

// qualifiers returns the knockout's seeds, or nil without groups: the groups' winners, then their runners-up,
// and so on. Those of one place are ordered so that group mates meet as late as they can.
func (b *Bracket) qualifiers() []Source {
	count := len(b.Groups)
	if count == 0 {
		return nil
	}
	total := count * b.Rules.Advance
	line := make([]int, 2*total) // each seed's line in the bracket
	for at, seed := range seedOrder(total) {
		line[seed] = at
	}
	lines := make(map[*Group][]int, count)
	// closeness is how soon a seed would meet those of a group who are placed already. One meeting a round
	// earlier outweighs all later ones.
	closeness := func(seed int, g *Group) (sum int) {
		for _, mate := range lines[g] {
			sum += 1 << (6 * (9 - bits.Len(uint(line[seed]^mate))))
		}
		return sum
	}

	seeded := make([]Source, 0, total)
	for place := 1; place <= b.Rules.Advance; place++ {
		first := len(seeded)
		for _, g := range b.Groups {
			seeded = append(seeded, Source{Group: g, Place: place})
		}
		for improved := place > 1; improved; {
			improved = false
			for i := first; i < len(seeded); i++ {
				for j := first; j < i; j++ {
					one, other := seeded[i].Group, seeded[j].Group
					if closeness(i, other)+closeness(j, one) < closeness(i, one)+closeness(j, other) {
						seeded[i], seeded[j], improved = seeded[j], seeded[i], true
					}
				}
			}
		}
		for i := first; i < len(seeded); i++ {
			lines[seeded[i].Group] = append(lines[seeded[i].Group], line[i])
		}
	}
	return seeded
}
