package pickup

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Queue is all that pairing depends on, at one moment.
type Queue struct {
	Now time.Time
	// Wishes has those that stand or are [Recent], and that of whoever asks.
	Wishes []*Wish
	// Visitors are those of every lobby.
	Visitors []model.Visitor
	// Servers has those that wishes name, and those on Offer.
	Servers map[int64]model.Server
	// Offer lists servers that have had a rated duel, the best first.
	Offer []int64
}

// Of returns an account's wish, or nil.
func (q *Queue) Of(accountID int64) *Wish {
	if at := slices.IndexFunc(q.Wishes, func(w *Wish) bool { return w.AccountID == accountID }); at >= 0 {
		return q.Wishes[at]
	}
	return nil
}

// In returns the wishes that are in one of the states.
func (q *Queue) In(states ...State) []*Wish {
	return slices.DeleteFunc(slices.Clone(q.Wishes), func(w *Wish) bool { return !slices.Contains(states, w.State) })
}

// Standing returns the wishes that are not over.
func (q *Queue) Standing() []*Wish { return q.In(Waiting, Paired, Met) }

// Request is what a player asks for. Its fields are those of [Wish].
type Request struct {
	AccountID int64
	Name      string
	Ladder    model.Ladder
	Rating    int
	InLobby   bool
}

// Ask makes a wish in place of the player's last. To ask again for what one waits for costs nothing, and keeps one's place.
func (q *Queue) Ask(r Request) error {
	q.review()
	w := q.Of(r.AccountID)
	if w == nil {
		w = &Wish{}
	}
	c := w.Conduct
	if q.Now.Sub(c.FirstAskAt) >= time.Hour {
		c.Asks, c.FirstAskAt = 0, q.Now
	}
	switch rest := c.LetDownAt.Add(c.Rest).Sub(q.Now); {
	case w.State == Waiting && w.Ladder == r.Ladder:
		w.InLobby = r.InLobby
		return nil
	case w.State == Paired:
		return model.Errorf(model.Conflict, "you have an opponent already: connect to your server, or withdraw")
	case rest > 0:
		return model.Errorf(model.Conflict, "you did not come to your last duel, and can ask again in %s", model.Length(rest))
	case c.Asks >= asksAnHour:
		return model.Errorf(model.Conflict, "you have asked %d times within an hour, and can ask again in %s", c.Asks, model.Length(c.FirstAskAt.Add(time.Hour).Sub(q.Now)))
	case w.State == Over && len(q.Standing()) >= MaxWishes:
		return model.Errorf(model.Limited, "%d players want a duel already, which is the limit", MaxWishes)
	}
	if w.AccountID == 0 {
		q.Wishes = append(q.Wishes, w)
	}
	c.Asks++
	*w = Wish{AccountID: r.AccountID, Name: r.Name, State: Waiting, Ladder: r.Ladder, Rating: r.Rating, AskedAt: q.Now, InLobby: r.InLobby, Conduct: c}
	return nil
}

// Withdraw ends a player's wish, if they have one. To leave a pair is like not coming, unless its game would be unrated.
func (q *Queue) Withdraw(accountID int64) {
	q.review()
	w := q.Of(accountID)
	if w == nil || w.State == Over {
		return
	}
	switch {
	case w.State != Paired:
	case w.Capped || w.MayHaveCome:
		w.ApartFrom, w.ApartUntil = w.RivalID, q.Now.Add(keptApart)
	default:
		w.letDown(q.Now)
	}
	w.end(Withdrawn, q.Now)
}

// Announce reports whether a wish is news for webhooks. If so, it counts against their limits.
func (q *Queue) Announce(w *Wish) bool {
	lately := func(w *Wish) bool { return q.Now.Sub(w.AnnouncedAt) < time.Hour }
	notices := 0
	for _, other := range q.Wishes {
		if lately(other) {
			notices++
		}
	}
	if w.State != Waiting || lately(w) || notices >= noticesAnHour {
		return false
	}
	w.AnnouncedAt = q.Now
	return true
}

// Step ends the wishes that cannot go on, pairs those that can be, and returns one of each new pair.
func (q *Queue) Step() (paired []*Wish) {
	q.review()
	waiting := q.In(Waiting)
	slices.SortStableFunc(waiting, func(a, b *Wish) int { return a.AskedAt.Compare(b.AskedAt) })
	for _, w := range waiting {
		w.RivalID = 0
	}
	free := q.freeServers()
	for i, w := range waiting {
		rival := q.nearest(w, waiting[i+1:])
		if rival == nil {
			continue
		}
		w.RivalID, rival.RivalID = rival.AccountID, w.AccountID
		server := max(w.ServerID, rival.ServerID) // At most one of them has one.
		if server == 0 && len(free) > 0 {
			server, free = free[0], free[1:]
		}
		if server == 0 {
			continue
		}
		for _, side := range [...]*Wish{w, rival} {
			side.State, side.Reason = Paired, ""
			side.Meeting = Meeting{RivalID: side.RivalID, ServerID: server, PairedAt: q.Now, MayHaveCome: side.ServerID != 0}
		}
		paired = append(paired, w)
	}
	return paired
}

// nearest returns the opponent whose rating is nearest among those within both windows, or nil.
func (q *Queue) nearest(w *Wish, others []*Wish) (best *Wish) {
	if w.RivalID != 0 {
		return nil
	}
	gap := func(other *Wish) int { return max(w.Rating-other.Rating, other.Rating-w.Rating) }
	for _, other := range others {
		switch {
		case other.RivalID != 0, other.Ladder != w.Ladder:
		case gap(other) > min(w.Window(q.Now), other.Window(q.Now)):
		case w.avoids(other, q.Now), other.avoids(w, q.Now):
		case w.ServerID != 0 && other.ServerID != 0: // Neither could be told to move.
		case best == nil || gap(other) < gap(best):
			best = other
		}
	}
	return best
}

func (q *Queue) freeServers() []int64 {
	given := map[int64]bool{}
	for _, w := range q.Wishes {
		given[w.ServerID] = true
	}
	return slices.DeleteFunc(slices.Clone(q.Offer), func(id int64) bool { return given[id] || !Free(q.Servers[id]) })
}

// Free reports whether two players can join a server, have it to themselves, and play a game that counts.
func Free(s model.Server) bool {
	return usable(s) && s.Live.Clients == 0 && s.Live.MaxClients >= 2 && s.Live.MasterMode < model.MasterLocked
}

func usable(s model.Server) bool {
	return s.Live != nil && s.Listed() && s.Counts() && s.Tenure == model.AtAddress
}
