package bracket

import (
	"slices"
	"time"
)

// State is how far a pairing has come.
type State uint8

// The states.
const (
	// Waiting is for an earlier pairing or the groups to give it its entrants.
	Waiting State = iota
	// Ready has both entrants. See [Pairing.Veto] for what they are to do.
	Ready
	// Played was decided by its games, and Ruled by an organiser who gave its result.
	Played
	Ruled
	// Walkover was decided by an absence. If there is no winner, both sides were absent.
	Walkover
	// Bye has one entrant, who goes on, or none.
	Bye
	// Unneeded is the replay of a grand final that has already given a winner.
	Unneeded
)

// String returns the state as the API spells it.
func (s State) String() string {
	return [...]string{"waiting", "ready", "played", "ruled", "walkover", "bye", "unneeded"}[s]
}

// Decided reports whether nothing is left to play.
func (s State) Decided() bool { return s > Ready }

// Pairing is two sides who meet for up to BestOf games.
//
// In a knockout, a drawn game counts for nothing and its map is played again. In a group it counts as one of the
// games, and the pairing itself may be drawn.
type Pairing struct {
	// Meeting has 0 for a side that is not known yet, or that nobody will fill.
	Meeting
	// Number counts from 1 through the bracket's Pairings, and is as stable as the key.
	Number int
	Round  *Round
	// From says where each side comes from.
	From [2]Source
	// Empty marks a side that nobody will fill, which may be known long before the other side is.
	Empty [2]bool
	// WinnerTo and LoserTo are where the sides go next, or nil.
	WinnerTo, LoserTo *Pairing

	State State
	// Games are those that count, with their Sides and Score in the pairing's order. Wins is by side.
	Games []Game
	Wins  [2]int
	// Winner and Loser are both 0 after a draw, or if neither side came.
	Winner, Loser ID
	// ReadyAt is since when both sides are known, or the time of a [Restart].
	ReadyAt, DecidedAt time.Time

	bracket *Bracket
	// dueAt is when the veto's clock starts, or zero while one of a group's sides has an earlier round to play.
	dueAt time.Time
	// metAt is since when both sides are known, whatever a restart says.
	metAt time.Time
	// emptyAt is since when a side is known to stay empty, so that the pairing will have no loser.
	emptyAt time.Time
	ruled   bool
	strikes []Strike
}

// Source is where a side of a pairing comes from. The zero value is a bye.
type Source struct {
	// Pairing sends its winner, or its loser if Loser is set.
	Pairing *Pairing
	Loser   bool
	// Group sends the entrant at Place in its table, from 1.
	Group *Group
	Place int
	// Seed is set for an entrant who starts here, from 1.
	Seed int
}

// Side returns an entrant's index in Sides, or -1.
func (m Meeting) Side(entrant ID) int {
	if entrant == 0 {
		return -1
	}
	return slices.Index(m.Sides[:], entrant)
}

// Opponent returns the other side of an entrant who is in the meeting.
func (m Meeting) Opponent(entrant ID) ID {
	if m.Sides[0] == entrant {
		return m.Sides[1]
	}
	return m.Sides[0]
}

// Known reports whether both sides are known.
func (m Meeting) Known() bool { return m.Sides[0] != 0 && m.Sides[1] != 0 }

// Same reports whether two meetings are one pairing with the same entrants.
func (m Meeting) Same(other Meeting) bool {
	return m.Key == other.Key && (m.Sides == other.Sides || m.Sides == swapped(other.Sides))
}

func swapped[T any](pair [2]T) [2]T { return [2]T{pair[1], pair[0]} }

// BestOf returns the most games that the pairing takes, apart from replayed draws.
func (p *Pairing) BestOf() int { return p.Round.BestOf }

func (p *Pairing) inGroup() bool { return p.Round.Stage == GroupStage }

// won reports whether so many wins and draws decide the pairing.
func (p *Pairing) won(wins [2]int, draws int) bool {
	if !p.inGroup() {
		draws = 0
	}
	left := p.BestOf() - wins[0] - wins[1] - draws
	return left <= 0 || max(wins[0], wins[1]) > min(wins[0], wins[1])+left
}

// decide gives the pairing its result. The same winner keeps the earlier time, so that correcting a
// score does not disturb the next round's veto, or a game of it that is under way.
func (p *Pairing) decide(state State, winner ID, at time.Time) {
	if !p.State.Decided() || p.Winner != winner || at.Before(p.DecidedAt) {
		p.DecidedAt = at
	}
	p.State, p.Winner, p.Loser = state, winner, 0
	if winner != 0 {
		p.Loser = p.Opponent(winner)
	}
}

// play applies the facts to a pairing whose sides are known.
func (p *Pairing) play(facts *pairingFacts) {
	p.State = Ready
	p.countGames(facts.games)
	if !p.State.Decided() {
		p.applyExits()
	}
	for _, r := range facts.rulings {
		if r.Same(p.Meeting) && p.CheckRuling(r) == nil {
			p.applyRuling(r)
		}
	}
	for _, s := range facts.strikes {
		if s.Same(p.Meeting) && !s.At.Before(facts.restart) {
			p.strikes = append(p.strikes, s)
		}
	}
}

func (p *Pairing) countGames(games []Game) {
	draws := 0
	for _, g := range games {
		if !g.Same(p.Meeting) || p.State.Decided() {
			continue
		}
		if g.Sides != p.Sides {
			g.Sides, g.Score = p.Sides, swapped(g.Score)
		}
		p.Games = append(p.Games, g)
		if side := p.Side(g.Winner); side >= 0 {
			p.Wins[side]++
		} else {
			draws++
		}
		if p.won(p.Wins, draws) {
			p.decide(Played, p.leader(p.Wins), g.At)
		}
	}
}

// leader returns the side with more wins, or 0.
func (p *Pairing) leader(wins [2]int) ID {
	switch {
	case wins[0] > wins[1]:
		return p.Sides[0]
	case wins[1] > wins[0]:
		return p.Sides[1]
	}
	return 0
}

// applyExits gives the pairing to the side that was still in the event when the other had gone.
func (p *Pairing) applyExits() {

	var first time.Time
	var gone [2]time.Time
	for i, id := range p.Sides {
		if exit := p.bracket.Entrant(id).Exit; exit != nil {
			if gone[i] = later(exit.At, p.metAt); first.IsZero() || gone[i].Before(first) {
				first = gone[i]
			}
		}
	}
	switch {
	case first.IsZero():
	case gone[0].Equal(gone[1]):
		p.decide(Walkover, 0, first)
	case gone[0].Equal(first):
		p.decide(Walkover, p.Sides[1], first)
	default:
		p.decide(Walkover, p.Sides[0], first)
	}
}

func (p *Pairing) applyRuling(r Ruling) {
	p.ruled = true
	if r.Walkover {
		p.decide(Walkover, r.Winner, r.At)
		return
	}
	p.decide(Ruled, r.Winner, r.At)
	if p.Wins = r.Wins; r.Sides != p.Sides {
		p.Wins = swapped(r.Wins)
	}
}

// CheckRuling returns an Invalid error if a ruling cannot be this pairing's result.
func (p *Pairing) CheckRuling(r Ruling) error {
	wins := r.Wins
	if r.Sides != p.Sides {
		wins = swapped(wins)
	}
	most := p.BestOf()/2 + 1
	switch {
	case !p.Known():
		return invalid("this pairing does not have both of its entrants")
	case !r.Same(p.Meeting):
		return invalid("this pairing now has other entrants")
	case r.Winner != 0 && p.Side(r.Winner) < 0:
		return invalid("the winner must be one of the pairing's two entrants")
	case r.Walkover:
		return nil
	case min(wins[0], wins[1]) < 0 || max(wins[0], wins[1]) > most || wins[0]+wins[1] > p.BestOf():
		return invalid("%d : %d cannot be the games won in a best of %d", r.Wins[0], r.Wins[1], p.BestOf())
	case r.Winner != p.leader(wins):
		return invalid("the winner must be the side that won more games")
	case r.Winner == 0 && !p.inGroup():
		return invalid("a pairing of the knockout cannot be drawn")
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
