package bracket

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Veto is how a pairing's maps are chosen, at one moment.
//
// As many maps are drawn as the games and the strikes need: five for a best of one with two strikes a side, and
// seven for a best of three. With a smaller pool both sides strike fewer, and with fewer maps than games they
// repeat. The sides strike in turn, the lower seed first. A side that lets its time run out loses all its strikes
// to come, each of which then takes the last drawn map that is left.
type Veto struct {
	// Drawn is in the order of the draw. It is empty if any map will do.
	Drawn  []string
	Struck []Struck
	// Turn is who must strike, or 0 once the veto is done. They have until Deadline, which is zero while a
	// side has an earlier round of its group to play.
	Turn     ID
	Deadline time.Time
	// Maps has one for each game once the veto is done, and Left has those of them that are yet to be played.
	Maps, Left []string
	// DoneAt is the time from which a game may begin, or zero until the veto is done.
	DoneAt time.Time
}

// Struck is a map that is out of a veto.
type Struck struct {
	Map string
	By  ID
	// Missed is set if the side's time had run out, and the draw struck for it.
	Missed bool
}

// Done reports whether the maps are settled.
func (v Veto) Done() bool { return !v.DoneAt.IsZero() }

// Allows reports whether a game on a map is one that the veto still calls for. The maps may be played in any order,
// so a record that arrives late keeps no later game out.
func (v Veto) Allows(name string) bool {
	return v.Done() && (len(v.Drawn) == 0 || indexOfMap(v.Left, name) >= 0)
}

// indexOfMap ignores case, as the game does on the systems that most players have.
func indexOfMap(maps []string, name string) int {
	return slices.IndexFunc(maps, func(other string) bool { return strings.EqualFold(other, name) })
}

// Veto returns the pairing's veto as it stands at a time. It is empty while a side is unknown.
func (p *Pairing) Veto(now time.Time) Veto {
	if !p.Known() || p.State == Unneeded {
		return Veto{}
	}
	rules := p.bracket.Rules
	each := max(0, min(rules.Strikes, (len(rules.Pool)-p.BestOf())/2))
	v := Veto{Drawn: p.drawMaps(p.BestOf() + 2*each)}
	left, last := slices.Clone(v.Drawn), p.ReadyAt
	if p.State.Decided() && p.DecidedAt.Before(now) {
		now = p.DecidedAt // the clock stops
	}

	order := p.Sides
	if p.bracket.seeds[order[0]] < p.bracket.seeds[order[1]] {
		order = swapped(order)
	}
	strikes := p.strikes
	var missed [2]bool
	for turn := range 2 * each {
		side := turn % 2
		struck := Struck{Map: left[len(left)-1], By: order[side], Missed: true}
		if !missed[side] {
			var deadline time.Time
			if !p.dueAt.IsZero() {
				deadline = later(last, p.dueAt).Add(rules.StrikeTime)
			}
			// A stored strike was in time when it was made, whatever has been corrected since.
			at := slices.IndexFunc(strikes, func(s Strike) bool { return s.By == struck.By && slices.Contains(left, s.Map) })
			switch {
			case at >= 0:
				struck.Map, struck.Missed = strikes[at].Map, false
				last, strikes = later(last, strikes[at].At), strikes[at+1:]
			case deadline.IsZero() || now.Before(deadline):
				v.Turn, v.Deadline = struck.By, deadline
				return v
			default:
				missed[side], last = true, deadline
			}
		}
		v.Struck = append(v.Struck, struck)
		left = slices.DeleteFunc(left, func(name string) bool { return name == struck.Map })
	}
	v.DoneAt = last
	v.Maps, v.Left = p.mapsOfGames(left)
	return v
}

// drawMaps returns up to n maps of the pool. They depend only on the event's draw and the pairing's key.
func (p *Pairing) drawMaps(n int) []string {
	key := fnv.New64a()
	key.Write([]byte(p.Key))
	// Only PCG's own output is used: unlike that of rand.Shuffle, it is the same in every release of Go.
	random := rand.NewPCG(p.bracket.draw, key.Sum64())
	pool := slices.Clone(p.bracket.Rules.Pool)
	n = min(n, len(pool))
	for i := range n {
		j := i + int(random.Uint64()%uint64(len(pool)-i))
		pool[i], pool[j] = pool[j], pool[i]
	}
	return pool[:n]
}

// mapsOfGames spreads the maps that a veto has kept over the games. A game that an organiser attached on
// some other map takes the place of the first that is left.
func (p *Pairing) mapsOfGames(kept []string) (all, left []string) {
	if len(kept) == 0 {
		return nil, nil
	}
	for i := range p.BestOf() {
		all = append(all, kept[i%len(kept)])
	}
	if p.State.Decided() {
		return all, nil
	}
	left = slices.Clone(all)
	for _, g := range p.Games {
		if g.Winner != 0 || p.inGroup() {
			at := max(0, indexOfMap(left, g.Map))
			left = slices.Delete(left, at, at+1)
		}
	}
	return all, left
}

// CheckStrike returns an error that says why an entrant may not strike a map now, or nil.
func (p *Pairing) CheckStrike(by ID, name string, now time.Time) error {
	v := p.Veto(now)
	switch {
	case p.Side(by) < 0:
		return model.Errorf(model.Forbidden, "only the two entrants of a pairing strike its maps")
	case p.State == Waiting:
		return model.Errorf(model.Conflict, "the veto begins when your opponent is known")
	case p.State.Decided():
		return model.Errorf(model.Conflict, "this pairing is already decided")
	case now.Before(p.ReadyAt):
		return model.Errorf(model.Conflict, "the veto begins at %s", p.ReadyAt.UTC().Format("15:04 MST on 2 January"))
	case slices.ContainsFunc(v.Struck, func(s Struck) bool { return s.By == by && s.Missed }):
		return model.Errorf(model.Conflict, "your time ran out, so the draw strikes for you")
	case v.Done():
		return model.Errorf(model.Conflict, "the veto is over")
	case v.Turn != by:
		return model.Errorf(model.Conflict, "it is your opponent's turn to strike")
	case !slices.Contains(v.Drawn, name):
		return invalid("that map is not one of those drawn for this pairing")
	case slices.ContainsFunc(v.Struck, func(s Struck) bool { return s.Map == name }):
		return model.Errorf(model.Conflict, "%s is already struck", name)
	}
	return nil
}
