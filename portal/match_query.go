package portal

import (
	"cmp"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// matchQuery reads all the filters of /matches.
func (r *request) matchQuery() view.MatchQuery {
	q := r.historyQuery()
	q.Player, q.SecondPlayer, q.Clan, q.SecondClan = r.player("player"), r.player("player2"), r.clan("clan"), r.clan("clan2")
	if q.Sides = r.sides(); q.Sides != 0 && (q.Player == "" || q.SecondPlayer == "") && r.keepsForm {
		r.slip("sides", "sides take two players, so that is left out")
		q.Sides = 0
	}
	// Whoever asks for one server's matches gets those on its page.
	if q.ServerID != 0 && !q.HasSubject() && r.here.Get("counted") == "" {
		q.Counted = view.CountedOrNot
	}
	return q
}

// profileHistory is historyQuery for a page that has much else to show.
func (r *request) profileHistory() view.MatchQuery {
	const rows = 15
	q := r.historyQuery()
	q.Limit = cmp.Or(q.Limit, rows)
	return q
}

// historyQuery reads the filters that every list of matches takes, whoever it is about.
func (r *request) historyQuery() view.MatchQuery {
	yesOrNo := []view.YesNo{view.Yes, view.No}
	q := view.MatchQuery{
		Kind:     oneOf(r, "kind", view.MatchKinds(), 0),
		Mode:     r.mode(),
		Map:      r.mapName("map"),
		ServerID: r.server("server"),
		Ladder:   oneOf(r, "ladder", model.Ladders(), model.NoLadder),
		Result:   oneOf(r, "result", []model.Result{model.Win, model.Draw, model.Loss}, model.NoResult),
		Rated:    oneOf(r, "rated", yesOrNo, 0),
		Void:     oneOf(r, "void", yesOrNo, 0),
		Source:   oneOf(r, "source", view.Sources(), 0),
		Counted:  oneOf(r, "counted", view.CountedOptions(), view.OnlyCounted),
		Paging:   r.paging(),
	}
	q.From, q.Until = r.dates()
	return q
}

func (r *request) sides() view.Sides {
	return oneOf(r, "sides", []view.Sides{view.OppositeSides, view.SameSide}, 0)
}

// dates reads a first and a last day as the time from one moment until another.
func (r *request) dates() (from, until time.Time) {
	from, last := r.day("from"), r.day("to")
	switch {
	case last.IsZero():
		return from, time.Time{}
	case !last.Before(from):
	case r.keepsForm:
		from, last = last, from
		r.here.Query.Set("from", from.Format(time.DateOnly))
		r.here.Query.Set("to", last.Format(time.DateOnly))
		r.slip("", "the last day came before the first, so the two dates have been swapped")
	default:
		r.fail("to", "no earlier than from")
	}
	return from, last.AddDate(0, 0, 1)
}
