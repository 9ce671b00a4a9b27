package referee

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// clockSlack allows for times being kept in whole seconds, and for the clocks of two nodes.
	clockSlack = 2 * time.Second
	// usualLength stands in for that of a match without a record.
	usualLength = 10 * time.Minute
)

// A call says whether a match between the two entrants of a pairing is one of its games.
//
// Whether it is one is settled at the match's start, when the players are told. So no player can undo it later,
// and nobody's practice counts unawares. A game is played again only if it has no result through no fault of a side.
type call struct {
	event   *event
	pairing *bracket.Pairing
	// objection is nil if the match counts. If it has ended, game then has its result.
	objection *objection
	game      bracket.Game
}

// An objection is why a match does not count, in words for its players.
type objection struct {
	text string
	// seePage is set if the pairing's page is where to put it right.
	seePage bool
}

func object(format string, args ...any) *objection {
	return &objection{text: fmt.Sprintf(format, args...)}
}

// callAmong returns the call of the first event that a match counts for, or else of the first that it concerns.
func callAmong(events []*event, m *model.JudgedMatch) (first call, found bool) {
	for _, e := range events {
		c, concerned := e.call(m)
		if concerned && c.objection == nil {
			return c, true
		}
		if concerned && !found {
			first, found = c, true
		}
	}
	return first, found
}

// call reports false unless the match, which may still be going on, is between entrants who have a pairing to play.
func (e *event) call(m *model.JudgedMatch) (call, bool) {
	present := e.entrantsIn(m)
	if len(present) < 2 {
		return call{}, false
	}
	sides, rated := sidesOf(m)
	var entrants [2]bracket.ID
	switch {
	case rated:
		entrants = [2]bracket.ID{e.entrantFor(m, sides[0]), e.entrantFor(m, sides[1])}
	case len(present) == 2 && m.Mode == e.Mode:
		entrants = [2]bracket.ID(present) // they may well mean it as their game
	default:
		return call{}, false
	}
	p := e.Bracket.ReadyBetween(entrants[0], entrants[1])
	if p == nil {
		return call{}, false
	}

	c := call{event: e, pairing: p, objection: e.checkSetting(p, m)}
	switch {
	case c.objection != nil:
	case !rated || !m.Effect.Counted:
		c.objection = object("only a rated game on a ranked server counts")
	default:
		c.objection = e.checkLineUps(m, sides, entrants)
	}
	if c.objection == nil && hasEnded(m) {
		c.game = gameOf(m, bracket.Meeting{Key: p.Key, Sides: entrants}, sides)
		c.objection = e.checkResult(m, sides, entrants)
	}
	return c, true
}

func hasEnded(m *model.JudgedMatch) bool { return m.Record == nil || m.Record.Final }

// entrantsIn returns those who have a player in a match.
func (e *event) entrantsIn(m *model.JudgedMatch) (entrants []bracket.ID) {
	for row := range m.Players {
		if id := e.entrantOf[m.Players[row].AccountID]; id != 0 && !m.Verdict.Players[row].Watcher && !slices.Contains(entrants, id) {
			entrants = append(entrants, id)
		}
	}
	return entrants
}

// entrantFor returns the entrant that has the most of a side's starters, or 0.
func (e *event) entrantFor(m *model.JudgedMatch, s side) bracket.ID {
	return commonest(s.starters, func(row int) bracket.ID { return e.entrantOf[m.Players[row].AccountID] })
}

// checkSetting holds a match to the event's mode, and to the maps and the time that the veto has settled.
func (e *event) checkSetting(p *bracket.Pairing, m *model.JudgedMatch) *objection {
	length := usualLength
	if m.Record != nil {
		length = m.Record.Length.Duration()
	}
	switch veto := p.Veto(m.ReceivedAt); {
	case m.Mode != e.Mode:
		return object("the mode is %s", e.Mode)
	case m.ReceivedAt.Before(p.ReadyAt):
		return object("the pairing is put off until %s", p.ReadyAt.UTC().Format("15:04 MST on 2 January"))
	case !veto.Done():
		return &objection{text: e.NameOf(veto.Turn) + " must first strike a map", seePage: true}
	case !veto.Allows(m.Map):
		return object("the map is %s", strings.Join(slices.Compact(veto.Left), " or "))
	case m.EndedAt.Add(clockSlack - length).Before(veto.DoneAt):
		return object("it began before the pairing was ready, so start the map again")
	}
	return nil
}

// checkLineUps lets a team start one player short, as the rules for a rated game do, but not both.
func (e *event) checkLineUps(m *model.JudgedMatch, sides [2]side, entrants [2]bracket.ID) *objection {
	for i, s := range sides {
		if row := e.strangerAmong(m, s.starters, entrants[i]); row >= 0 {
			return object("%s does not play for %s", m.Players[row].Nick, e.NameOf(entrants[i]))
		}
	}
	if max(len(sides[0].starters), len(sides[1].starters)) != e.TeamSize {
		return object("it is played %d against %[1]d", e.TeamSize)
	}
	return nil
}

// checkResult lets a side lose with a stranger's help, but neither win nor draw. Otherwise a team that is behind
// could have the game played again by bringing one in.
func (e *event) checkResult(m *model.JudgedMatch, sides [2]side, entrants [2]bracket.ID) *objection {
	switch {
	case m.Verdict.Unrated == model.UnratedWarmUp:
		return object("the game before the restart was a warm-up")
	case sides[0].result == model.NoResult:
		return object("it has no result, so play it again")
	}
	for i, s := range sides {
		if row := e.strangerAmong(m, s.substitutes, entrants[i]); row >= 0 && s.result != model.Loss {
			return object("%s does not play for %s, so play it again", m.Players[row].Nick, e.NameOf(entrants[i]))
		}
	}
	return nil
}

// strangerAmong returns the first of some rows that is not of an entrant's players, or -1.
func (e *event) strangerAmong(m *model.JudgedMatch, rows []int, entrant bracket.ID) int {
	for _, row := range rows {
		if e.entrantOf[m.Players[row].AccountID] != entrant {
			return row
		}
	}
	return -1
}
