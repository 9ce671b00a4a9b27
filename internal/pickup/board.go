package pickup

import (
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// endShown is how long a player is shown why their wish is over.
const endShown = 10 * time.Minute

// Board is the wishes as they are shown, the oldest first.
type Board struct {
	Now     time.Time
	Entries []Entry
}

// Entry is a wish, with the opponent and the server that it names.
type Entry struct {
	Wish
	Rival  Wish
	Server model.Server
}

// NewBoard leaves out accounts that are banned or gone. Whoever was paired with one is shown as waiting,
// as the next [Queue.Step] will have it.
func NewBoard(wishes []*Wish, server func(id int64) model.Server, now time.Time) Board {
	shown := make(map[int64]Wish, len(wishes))
	for _, w := range wishes {
		if w.Name != "" && (w.State != Over || now.Sub(w.EndedAt) < endShown) {
			shown[w.AccountID] = *w
		}
	}
	b := Board{Now: now}
	for _, w := range wishes {
		if _, ok := shown[w.AccountID]; !ok {
			continue
		}
		e := Entry{Wish: *w, Rival: shown[w.RivalID]}
		switch {
		case e.RivalID == 0 || e.Rival.Name != "":
		case e.State == Met:
			continue
		default:
			e.waitAgain(RivalLeft)
			e.ServerID = 0
		}
		if e.ServerID != 0 {
			e.Server = server(e.ServerID)
		}
		b.Entries = append(b.Entries, e)
	}
	slices.SortStableFunc(b.Entries, func(a, b Entry) int { return a.AskedAt.Compare(b.AskedAt) })
	return b
}

// Of returns an account's entry, or else the zero one, which is [Over].
func (b Board) Of(accountID int64) Entry {
	if at := slices.IndexFunc(b.Entries, func(e Entry) bool { return e.AccountID == accountID }); at >= 0 {
		return b.Entries[at]
	}
	return Entry{}
}

// Waiting returns those who have no game yet.
func (b Board) Waiting() []Entry {
	return slices.DeleteFunc(slices.Clone(b.Entries), func(e Entry) bool { return e.State != Waiting })
}

// Pairs returns one entry of each pair.
func (b Board) Pairs() []Entry {
	return slices.DeleteFunc(slices.Clone(b.Entries), func(e Entry) bool {
		return e.State == Over || e.State == Waiting || e.Rival.RivalID != e.AccountID || e.Rival.State != e.State || e.AccountID > e.RivalID
	})
}

// Range words the ratings that an opponent may have.
func (w *Wish) Range(now time.Time) string {
	window := w.Window(now)
	if window == AnyRating {
		return "any rating"
	}
	return fmt.Sprintf("%d to %d", w.Rating-window, w.Rating+window)
}

var reasons = map[Reason]string{
	Withdrawn:   "you have withdrawn",
	Expired:     "no game was found within " + model.Length(Life),
	LeftLobby:   "your wish ended when you left the lobby",
	Missed:      "you did not connect within " + model.Length(TimeToMeet),
	TimeUp:      "the time to meet your opponent is over",
	RivalLeft:   "your opponent is gone",
	RivalMissed: "your opponent did not come",
	ServerLost:  "your server can no longer be used",
}

// Status tells a player how their wish stands, in up to three clauses. They stay the same until there is news.
func (e *Entry) Status(now time.Time) (clauses []string) {
	if e.Reason != "" {
		clauses = append(clauses, reasons[e.Reason])
	}
	duel, rival := "an "+e.Ladder.Title(), fmt.Sprintf("%s (%d)", e.Rival.Name, e.Rival.Rating)
	until := e.Until().UTC().Format("15:04 UTC")
	switch {
	case e.State == Over:
		return clauses
	case e.State == Met:
		return append(clauses, "you and "+e.Rival.Name+" have met for "+duel)
	case e.State == Paired:
		clauses = append(clauses, "you play "+duel+" against "+rival)
		if e.Capped {
			clauses = append(clauses, "it will not be rated: you two have had all of today's rated games against each other")
		}
		return append(clauses, "connect within "+model.Length(TimeToMeet)+", by "+until)
	case e.RivalID != 0:
		return append(clauses, rival+" would play you, but no ranked server that has had a rated duel is free", "you both stay waiting for one")
	}
	clauses = append(clauses, "you wait for "+duel+" until "+until)
	switch {
	case e.ServerID != 0:
		return append(clauses, "stay on your server, and the next opponent is sent there")
	case e.Window(now) == AnyRating:
		return append(clauses, "an opponent of any rating will do by now")
	}
	return append(clauses, fmt.Sprintf("you are rated %d, so your opponent may have %s; that widens each minute", e.Rating, e.Range(now)))
}
