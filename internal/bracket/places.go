package bracket

import (
	"cmp"
	"slices"
)

// finish says how each entrant stands once the pairings are played, and who has won if none is left.
func (b *Bracket) finish() {
	b.Finished = true
	for _, p := range b.Pairings {
		b.Finished = b.Finished && p.State.Decided()
		for _, id := range p.Sides {
			if e := b.Entrant(id); e != nil && e.Next == nil && e.Exit == nil && !p.State.Decided() {
				e.Next = p
			}
		}
	}
	leader := b.leader()
	for i := range b.Entrants {
		e := &b.Entrants[i]
		e.Out = e.ID != leader && (e.Next == nil || e.Next.Round.Stage == ThirdPlace)
	}
	for _, g := range b.Groups {
		for _, row := range g.Table {
			if !g.Done {
				b.Entrant(row.Entrant).Out = row.Gone
			}
		}
	}
	if !b.Finished {
		return
	}
	for _, p := range b.Pairings {
		b.FinishedAt = later(b.FinishedAt, p.DecidedAt)
	}
	b.Winner = leader
	places := b.places()
	for i := range b.Entrants {
		b.Entrants[i].Place = places[b.Entrants[i].ID]
	}
}

// leader returns who has the title, or 0. That may be settled before the pairing for third place.
func (b *Bracket) leader() ID {
	if !b.titleDecided() {
		return 0
	}
	for id, place := range b.places() {
		if place == 1 {
			return id
		}
	}
	return 0
}

// decider returns the knockout's pairing whose winner takes the title.
func (b *Bracket) decider() *Pairing {
	if b.replay != nil && b.replay.State != Unneeded {
		return b.replay
	}
	return b.final
}

func (b *Bracket) titleDecided() bool {
	if b.final == nil {
		return b.Groups[0].Done
	}
	return b.decider().State.Decided()
}

// places orders the entrants by how far they came. Everyone moves up past one who is disqualified. The first place
// is never shared, and stays vacant if the final had no winner or all have left their round robin.
func (b *Bracket) places() map[ID]int {
	reached := make(map[ID]int, len(b.Entrants))
	for _, g := range b.Groups {
		for _, row := range g.Table {
			reached[row.Entrant] = -row.Place
		}
	}
	for _, p := range b.knockout() {
		for _, id := range p.Sides {
			reached[id] = 2 * p.Round.depth
		}
		reached[p.Winner]++
	}
	var order []ID
	for _, e := range b.Entrants {
		if e.Exit == nil || !e.Exit.Disqualified {
			order = append(order, e.ID)
		}
	}
	slices.SortFunc(order, func(a, b ID) int { return cmp.Compare(reached[b], reached[a]) })

	first := 1
	vacant := b.final != nil && b.decider().Winner == 0 || b.final == nil && b.Groups[0].Table[0].Gone
	if vacant || len(order) > 1 && reached[order[0]] == reached[order[1]] {
		first = 2
	}
	places := make(map[ID]int, len(order))
	for i, id := range order {
		if places[id] = first + i; i > 0 && reached[id] == reached[order[i-1]] {
			places[id] = places[order[i-1]]
		}
	}
	return places
}
