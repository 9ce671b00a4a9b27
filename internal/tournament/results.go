package tournament

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

var errOtherEntrants = conflict("this pairing now has other entrants")

// pairing returns a pairing of an event that has started and is not cancelled.
func (c *Change) pairing(key bracket.Key) (*bracket.Pairing, error) {
	if err := c.needState(model.TournamentRunning, model.TournamentFinished); err != nil {
		return nil, err
	}
	return c.Pairing(key)
}

// ReadyPairing returns a pairing that is to be played now.
func (c *Change) ReadyPairing(key bracket.Key) (*bracket.Pairing, error) {
	p, err := c.pairing(key)
	switch {
	case err != nil:
		return nil, err
	case p.State == bracket.Waiting:
		return nil, conflict("this pairing does not have both of its entrants yet")
	case p.State.Decided():
		return nil, conflict("this pairing is already decided: its result must be taken back first")
	}
	return p, nil
}

// label tells the log's readers which pairing is meant. It has no entrant's name, since those can change or be hidden.
func (c *Change) label(key bracket.Key) string {
	return c.Bracket.Pairing(key).Round.Name + ", pairing " + string(key)
}

// Strike rules a map out for the side whose turn it is.
func (c *Change) Strike(key bracket.Key, by bracket.ID, name string) error {
	p, err := c.pairing(key)
	if err != nil {
		return err
	}
	name = strings.TrimSpace(name)
	if at := slices.IndexFunc(c.Format.Pool, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		name = c.Format.Pool[at]
	}
	if err := p.CheckStrike(by, name, c.now); err != nil {
		return err
	}
	c.Strikes = append(c.Strikes, bracket.Strike{Meeting: p.Meeting, By: by, Map: name, At: c.now})
	c.tell(model.EventMapStruck, nil, name, c.label(key))
	return nil
}

// RestartVeto undoes a pairing's strikes, and has its veto begin again at a time, or now if that is past.
// No game that begins earlier counts, so this also puts a pairing off.
func (c *Change) RestartVeto(key bracket.Key, at time.Time) error {
	p, err := c.pairing(key)
	switch {
	case err != nil:
		return err
	case p.State.Decided() || len(p.Games) > 0:
		return conflict("this pairing has a result or a game, which must be taken back first")
	case at.After(c.now.Add(MaxAhead)):
		return invalid("a pairing can be put off by two years at most")
	case at.Before(c.now):
		at = c.now
	}
	at = at.UTC().Truncate(time.Second)
	c.restart(key, at)
	c.tell(model.EventVetoRestarted, nil, c.label(key), Time(at))
	return nil
}

func (c *Change) restart(key bracket.Key, at time.Time) {
	c.Strikes = slices.DeleteFunc(c.Strikes, func(s bracket.Strike) bool { return s.Key == key })
	c.Restarts = slices.DeleteFunc(c.Restarts, func(r bracket.Restart) bool { return r.Key == key })
	c.Restarts = append(c.Restarts, bracket.Restart{Key: key, At: at})
}

// Walkover gives a pairing to one of its entrants, or with winner 0 to neither, whatever its games say.
func (c *Change) Walkover(key bracket.Key, winner bracket.ID) error {
	p, err := c.pairing(key)
	if err != nil {
		return err
	}
	if winner == 0 {
		c.tell(model.EventNeitherCame, nil, c.label(key))
	} else {
		c.tell(model.EventWalkover, c.Entrant(winner), c.label(key))
	}
	return c.rule(p, bracket.Ruling{Winner: winner, Walkover: true})
}

// Correct sets the games that each side of a meeting has won, whatever its games say.
func (c *Change) Correct(m bracket.Meeting, wins [2]int) error {
	p, err := c.pairing(m.Key)
	if err != nil {
		return err
	}
	if m.Sides != p.Sides {
		return errOtherEntrants
	}
	r, ahead := bracket.Ruling{Wins: wins}, 0
	if wins[1] > wins[0] {
		ahead = 1
	}
	if wins[0] != wins[1] {
		r.Winner = p.Sides[ahead]
	}
	c.tell(model.EventResultCorrected, c.Entrant(p.Sides[ahead]), c.label(m.Key), fmt.Sprint(wins[ahead], " : ", wins[1-ahead]))
	return c.rule(p, r)
}

func (c *Change) rule(p *bracket.Pairing, r bracket.Ruling) error {
	if p.State == bracket.Unneeded {
		return conflict("this pairing is not played, since the final has a winner")
	}
	r.Meeting, r.At = p.Meeting, c.now
	if err := p.CheckRuling(r); err != nil {
		return err
	}
	// The ruling takes the place of any earlier one. If the winner is the same, the next round's clock goes on.
	if p.State.Decided() && p.Winner == r.Winner {
		r.At = p.DecidedAt
	}
	c.dropRulings(p)
	c.Rulings = append(c.Rulings, r)
	return c.follow()
}

// UndoRuling takes back a walkover or a correction, so that the pairing's games decide it again.
func (c *Change) UndoRuling(key bracket.Key) error {
	p, err := c.pairing(key)
	if err != nil {
		return err
	}
	if !c.dropRulings(p) {
		return conflict("this pairing has no walkover or correction from the organiser")
	}
	c.tell(model.EventRulingUndone, nil, c.label(key))
	return c.follow()
}

func (c *Change) dropRulings(p *bracket.Pairing) (dropped bool) {
	before := len(c.Rulings)
	c.Rulings = slices.DeleteFunc(c.Rulings, func(r bracket.Ruling) bool { return r.Key == p.Key })
	return len(c.Rulings) < before
}

// Attach counts a match for a pairing that is still to be decided. It sets the game's time.
func (c *Change) Attach(g bracket.Game) error {
	p, err := c.ReadyPairing(g.Key)
	switch {
	case err != nil:
		return err
	case c.Game(g.MatchID) != nil:
		return conflict("match %d is already attached to a pairing of %s", g.MatchID, c.Title)
	case !g.Same(p.Meeting):
		return errOtherEntrants
	case len(c.GamesOf(p.Key)) >= MaxPairingGames:
		return model.Errorf(model.Limited, "a pairing takes at most %d games: detach one, or give it a result", MaxPairingGames)
	}
	g.At = c.now
	c.Games = append(c.Games, Game{Game: g, State: model.GameCounted})
	c.tell(model.EventGameCounted, nil, c.label(g.Key)).MatchID = g.MatchID
	return c.follow()
}

// GamesOf returns the games that are attached to a pairing, also those that do not count.
func (t *Tournament) GamesOf(key bracket.Key) (games []Game) {
	for _, g := range t.Games {
		if g.Key == key {
			games = append(games, g)
		}
	}
	return games
}

// Detach undoes [Change.Attach].
func (c *Change) Detach(matchID int64) error {
	if err := c.needState(model.TournamentRunning, model.TournamentFinished); err != nil {
		return err
	}
	g := c.Game(matchID)
	if g == nil {
		return model.Errorf(model.NotFound, "match %d is not attached to %s", matchID, c.Title)
	}
	c.tell(model.EventGameDetached, nil, c.label(g.Key)).MatchID = matchID
	c.Games = slices.DeleteFunc(c.Games, func(g Game) bool { return g.MatchID == matchID })
	return c.follow()
}
