package tournament

import (
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// What happens to a match or an account elsewhere cannot be refused for an event's sake. So none of these
// changes fails, and none takes away the result of a later round: the log says what was left as it is.

// Void takes a game out of its pairing, which may have to be played again. If later rounds have been played on it, it stands.
func (c *Change) Void(matchID int64) {
	g := c.Game(matchID)
	if g == nil || g.State == model.GameVoid || g.State == model.GameUpheld {
		return
	}
	event := model.EventGameVoid
	if g.State = model.GameVoid; c.follow() != nil {
		g.State, event = model.GameUpheld, model.EventGameUpheld
	}
	c.tellOfGame(event, g)
}

// Unvoid undoes [Change.Void], unless the game has been played again, or later rounds without it.
func (c *Change) Unvoid(matchID int64) {
	g := c.Game(matchID)
	if g == nil || g.State == model.GameCounted || g.State == model.GameReplayed {
		return
	}
	event, replayed := model.EventGameCounted, g.State == model.GameVoid && c.replayed(g)
	if g.State = model.GameCounted; replayed || c.follow() != nil {
		g.State, event = model.GameReplayed, model.EventGameReplayed
	}
	c.tellOfGame(event, g)
}

// replayed reports whether a later game of the same pairing counts on a game's map, or on any map if there is no pool.
func (c *Change) replayed(g *Game) bool {
	games := c.GamesOf(g.Key)
	at := slices.IndexFunc(games, func(other Game) bool { return other.MatchID == g.MatchID })
	single := c.Bracket.Pairing(g.Key).BestOf() == 1
	return slices.ContainsFunc(games[at+1:], func(later Game) bool {
		return later.State.Counts() && later.Same(g.Meeting) && (single || strings.EqualFold(later.Map, g.Map))
	})
}

func (c *Change) tellOfGame(event model.LogEvent, g *Game) {
	e := c.tell(event, nil, c.label(g.Key))
	e.MatchID = g.MatchID
	c.byItself(e)
}

// ShowMapAs sets what a game's map is called, since the staff can hide a match's texts. A map of the pool is the organiser's word, and stays.
func (c *Change) ShowMapAs(matchID int64, name string) {
	g := c.Game(matchID)
	if g != nil && !slices.ContainsFunc(c.Format.Pool, func(known string) bool { return strings.EqualFold(known, g.Map) }) {
		g.Map = name
	}
}

// dropUnavailable takes out the entrants who have nobody left to play. A team that is only short of players stays.
func (c *Change) dropUnavailable() {
	for i := range c.Entrants {
		e := &c.Entrants[i]
		switch {
		case e.Status != model.EntrantIn || e.Available() > 0:
		case len(e.Players) > 0:
			c.putOut(e, model.EntrantBanned)
			c.byItself(c.tell(model.EventEntrantOut, e, "banned"))
		default:
			c.putOut(e, model.EntrantGone)
			c.byItself(c.tell(model.EventEntrantOut, e, "erased, or merged into another entrant"))
		}
	}
}

// Readmit puts an account's entrant back in if a ban that has ended took it out, and the event is not past that.
func (c *Change) Readmit(accountID int64) {
	e := c.EntrantOf(accountID)
	switch {
	case e == nil || e.Status != model.EntrantBanned || e.Available() == 0:
		return
	case c.State == model.TournamentOpen && c.checkRoom() == nil:
	case c.State != model.TournamentRunning || e.Seed == 0:
		return
	}
	since, event := e.OutAt, model.EventReinstated
	if putBack(e); c.follow() != nil {
		e.Status, e.OutAt, event = model.EntrantBanned, since, model.EventEntrantKeptOut
	}
	c.byItself(c.tell(event, e))
}

// Erase takes an account out of the event. Its entrant keeps its results and its place.
func (c *Change) Erase(accountID int64) { c.remove(accountID) }

// Merge gives one account's part in the event to another. If both have a part, the one that has got further goes on
// and the other is as if erased, so that nobody plays for two.
func (c *Change) Merge(from int64, into model.Account) {
	moved, kept := c.EntrantOf(from), c.EntrantOf(into.ID)
	if moved != nil && (kept == nil || c.progress(moved) > c.progress(kept)) {
		id := moved.ID
		c.remove(into.ID)
		players := c.Entrant(id).Players
		players[slices.IndexFunc(players, func(p model.EntrantPlayer) bool { return p.AccountID == from })] = playerOf(into)
	}
	c.remove(from)
}

// progress is higher for the entrant that a merged account has more reason to stay with. A disqualification is not shed that way.
func (c *Change) progress(e *model.Entrant) int {
	const far = 2 * maxEntries
	switch {
	case e.Status == model.EntrantDisqualified && c.State != model.TournamentFinished:
		return far + 1
	case e.Place != 0:
		return far - e.Place
	case e.Status != model.EntrantIn:
		return 0
	case c.Bracket != nil && c.Bracket.Entrant(e.ID).Out:
		return 1
	}
	return far
}
