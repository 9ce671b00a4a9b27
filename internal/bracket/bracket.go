// Package bracket works out the state of an event from its facts: who meets whom, on which maps, and who has won.
// It is pure, so a correction is only a change of facts, from which every later round follows.
package bracket

import (
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Bracket is an event as its facts leave it. It never changes, and may be shared.
type Bracket struct {
	// Rules are the event's, fitted to its turnout.
	Rules Rules
	// Entrants are by seed.
	Entrants []Entrant
	Groups   []*Group
	// Rounds are those of the knockout: the winners' bracket, the losers', and then the rest.
	Rounds []*Round
	// Pairings holds all, each after those that it waits for.
	Pairings []*Pairing

	// Finished is set once every pairing is decided. Winner is then 0 only if nobody was left to take the title.
	Finished   bool
	FinishedAt time.Time
	Winner     ID

	start time.Time
	draw  uint64
	seeds map[ID]int
	byKey map[Key]*Pairing
	// final is the pairing whose winner takes the title, unless replay is needed. A round robin has neither.
	final, replay *Pairing
}

// Entrant is how a player or team stands.
type Entrant struct {
	ID ID
	// Seed counts from 1.
	Seed int
	// Exit is set if they have withdrawn or are disqualified.
	Exit *Exit
	// Next is their first pairing that is not decided, or nil. Its other side may be unknown.
	Next *Pairing
	// Out is set once they can no longer take the title.
	Out bool
	// Place is set when the event is finished, from 1. Those who went out in one round share theirs.
	// An entrant who is disqualified has none.
	Place int
}

// Stage is a part of an event.
type Stage uint8

// The stages. A single elimination has only Winners, and perhaps ThirdPlace.
const (
	GroupStage Stage = iota
	Winners
	Losers
	GrandFinal
	ThirdPlace
)

// String returns the stage as the API spells it.
func (s Stage) String() string {
	return [...]string{"group", "winners", "losers", "grand_final", "third_place"}[s]
}

// Round is a column of a bracket, or a round of a group.
type Round struct {
	Stage Stage
	// Number counts from 1 within the stage or group.
	Number int
	// Name is such as "Semi-finals", "Losers' round 2" or "Group B, round 1".
	Name     string
	BestOf   int
	Pairings []*Pairing

	// depth orders the rounds of the knockout by how well placed those are who go out in them.
	depth int
}

// add appends a pairing to a round. Its key starts with prefix.
func (b *Bracket) add(r *Round, prefix string, one, other Source) *Pairing {
	key := Key(prefix + strconv.Itoa(r.Number) + "-" + strconv.Itoa(len(r.Pairings)+1))
	p := &Pairing{Meeting: Meeting{Key: key}, Number: len(b.Pairings) + 1, Round: r, From: [2]Source{one, other}, bracket: b}
	for _, from := range p.From {
		switch {
		case from.Pairing == nil:
		case from.Loser:
			from.Pairing.LoserTo = p
		default:
			from.Pairing.WinnerTo = p
		}
	}
	r.Pairings, b.Pairings = append(r.Pairings, p), append(b.Pairings, p)
	return p
}

// Build works out an event. It fails, as Invalid, only if the rules do not fit the entrants. A fact that no longer
// applies is passed over, and counts again if its pairing gets the same entrants back.
func Build(facts Facts) (*Bracket, error) {
	rules, err := facts.Rules.Fit(len(facts.Entrants))
	if err != nil {
		return nil, err
	}
	b := &Bracket{Rules: rules, start: facts.Start, draw: facts.Draw}
	if err := b.enter(facts); err != nil {
		return nil, err
	}
	b.layOutGroups()
	b.layOutKnockout()
	b.byKey = make(map[Key]*Pairing, len(b.Pairings))
	for _, p := range b.Pairings {
		b.byKey[p.Key] = p
	}

	sorted := b.sortFacts(facts)
	b.playGroups(sorted)
	for _, p := range b.knockout() {
		b.playKnockout(p, sorted.of(p))
	}
	b.finish()
	return b, nil
}

func (b *Bracket) enter(facts Facts) error {
	b.Entrants, b.seeds = make([]Entrant, len(facts.Entrants)), make(map[ID]int, len(facts.Entrants))
	for i, id := range facts.Entrants {
		if id == 0 || b.seeds[id] != 0 {
			return invalid("each entrant is seeded once")
		}
		b.Entrants[i], b.seeds[id] = Entrant{ID: id, Seed: i + 1}, i+1
	}
	for _, exit := range facts.Exits {
		switch e := b.Entrant(exit.Entrant); {
		case e == nil:
		case e.Exit == nil:
			e.Exit = &exit
		case exit.Disqualified:
			e.Exit.Disqualified = true
		}
	}
	return nil
}

// pairingFacts is the facts that name one pairing.
type pairingFacts struct {
	games   []Game
	rulings []Ruling
	strikes []Strike
	restart time.Time
}

// sortedFacts has an entry for each of a bracket's Pairings.
type sortedFacts []pairingFacts

func (s sortedFacts) of(p *Pairing) *pairingFacts { return &s[p.Number-1] }

func (b *Bracket) sortFacts(facts Facts) sortedFacts {
	sorted := make(sortedFacts, len(b.Pairings))
	var unknown pairingFacts
	of := func(key Key) *pairingFacts {
		if p := b.byKey[key]; p != nil {
			return sorted.of(p)
		}
		return &unknown
	}
	for _, g := range facts.Games {
		f := of(g.Key)
		f.games = append(f.games, g)
	}
	for _, r := range facts.Rulings {
		f := of(r.Key)
		f.rulings = append(f.rulings, r)
	}
	for _, s := range facts.Strikes {
		f := of(s.Key)
		f.strikes = append(f.strikes, s)
	}
	for _, r := range facts.Restarts {
		of(r.Key).restart = r.At
	}
	return sorted
}

// Pairing returns the pairing of a key, or nil.
func (b *Bracket) Pairing(key Key) *Pairing { return b.byKey[key] }

// Numbered returns the pairing of a number, or nil.
func (b *Bracket) Numbered(number int) *Pairing {
	if number < 1 || number > len(b.Pairings) {
		return nil
	}
	return b.Pairings[number-1]
}

// Entrant returns how an entrant stands, or nil.
func (b *Bracket) Entrant(id ID) *Entrant {
	if seed := b.seeds[id]; seed != 0 {
		return &b.Entrants[seed-1]
	}
	return nil
}

// ReadyBetween returns the pairing that two entrants are to play now, or nil.
func (b *Bracket) ReadyBetween(one, other ID) *Pairing {
	at := slices.IndexFunc(b.Pairings, func(p *Pairing) bool {
		return p.State == Ready && p.Same(Meeting{p.Key, [2]ID{one, other}})
	})
	if at < 0 {
		return nil
	}
	return b.Pairings[at]
}

// Displaced returns the pairings of b that have a game or a ruling, and whose entrants are not the same in after.
// These are the results that a change of facts would set aside.
func (b *Bracket) Displaced(after *Bracket) []*Pairing {
	var displaced []*Pairing
	for _, p := range b.Pairings {
		if now := after.Pairing(p.Key); (len(p.Games) > 0 || p.ruled) && (now == nil || !now.Same(p.Meeting) || now.State == Unneeded) {
			displaced = append(displaced, p)
		}
	}
	return displaced
}

// CheckChange returns a Conflict error, which says what to undo first, if after would set aside a result of b.
func (b *Bracket) CheckChange(after *Bracket, name func(ID) string) error {
	displaced := b.Displaced(after)
	if len(displaced) == 0 {
		return nil
	}
	p := displaced[len(displaced)-1]
	return model.Errorf(model.Conflict, "later rounds cannot follow: %s against %s (%s) already has a result, which must be taken back first",
		name(p.Sides[0]), name(p.Sides[1]), p.Round.Name)
}
