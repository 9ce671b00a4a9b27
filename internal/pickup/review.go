package pickup

import (
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// review brings each wish up to date with the time, its account, the lobbies and its server.
func (q *Queue) review() {
	for _, w := range q.Standing() {
		if w.Name == "" {
			w.end(Withdrawn, q.Now)
		} else if w.State == Paired && !w.Told && !w.MayHaveCome && q.leftLobby(w) && !q.onServer(w) {
			w.end(LeftLobby, q.Now)
		}
	}
	for _, w := range q.In(Paired) {
		if w.State == Paired { // It may have changed with its rival's.
			q.reviewPair(w, q.Of(w.RivalID))
		}
	}
	for _, w := range q.In(Met) {
		if rival := q.Of(w.RivalID); rival == nil || rival.Name == "" || !q.Now.Before(w.Until()) {
			w.end("", q.Now)
		}
	}
	for _, w := range q.In(Waiting) {
		if s := q.Servers[w.ServerID]; !usable(s) || s.Live.Clients != 1 || !q.onServer(w) {
			w.ServerID = 0
		}
		if !q.Now.Before(w.Until()) {
			w.end(Expired, q.Now)
		} else if w.ServerID == 0 && q.leftLobby(w) {
			w.end(LeftLobby, q.Now)
		}
	}
}

func (q *Queue) reviewPair(w, rival *Wish) {
	if rival == nil || rival.State != Paired || rival.RivalID != w.AccountID {
		w.waitAgain(RivalLeft)
		return
	}
	server, here, rivalHere := q.Servers[w.ServerID], q.onServer(w), q.onServer(rival)
	if !usable(server) || server.Live.MasterMode >= model.MasterPrivate && !here && !rivalHere {
		w.waitAgain(ServerLost)
		rival.waitAgain(ServerLost)
		return
	}
	if here && rivalHere && server.Live.Clients > 1 {
		w.State, rival.State = Met, Met
		return
	}
	// Someone unknown may be either of them under another nickname.
	stranger := server.Live.Clients > 1 || server.Live.Clients == 1 && !here && !rivalHere
	w.MayHaveCome, rival.MayHaveCome = w.MayHaveCome || here || stranger, rival.MayHaveCome || rivalHere || stranger
	if !q.Now.Before(w.Until()) {
		came, rivalCame := w.MayHaveCome, rival.MayHaveCome
		q.timeUp(w, came, rivalCame)
		q.timeUp(rival, rivalCame, came)
	}
}

// timeUp settles one side of a pair that has not been seen together in time.
func (q *Queue) timeUp(w *Wish, came, rivalCame bool) {
	switch {
	case !came:
		w.letDown(q.Now)
		w.end(Missed, q.Now)
	case !rivalCame:
		w.waitAgain(RivalMissed)
	default:
		w.ApartFrom, w.ApartUntil = w.RivalID, q.Now.Add(keptApart)
		w.end(TimeUp, q.Now)
	}
}

// waitAgain gives a player their place and their window back, and leaves them the server for as long as they are alone on it.
func (w *Wish) waitAgain(why Reason) {
	w.State, w.Reason, w.Meeting = Waiting, why, Meeting{ServerID: w.ServerID}
}

func (q *Queue) leftLobby(w *Wish) bool {
	return w.InLobby && !slices.ContainsFunc(q.Visitors, func(v model.Visitor) bool { return v.AccountID == w.AccountID })
}

// onServer goes by the login or, since many servers show none, by a nickname that holds the account's name.
func (q *Queue) onServer(w *Wish) bool {
	board := q.Servers[w.ServerID].Live
	return board != nil && slices.ContainsFunc(board.Players, func(p model.BoardPlayer) bool {
		if p.Login.AccountID != 0 {
			return p.Login.AccountID == w.AccountID
		}
		return !p.Bot && strings.Contains(model.FoldName(p.Nick), model.FoldName(w.Name))
	})
}
