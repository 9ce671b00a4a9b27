package portal

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
)

// boardQuery asks for a ladder if ladder.Ladder is set, and otherwise for totals.
type boardQuery struct {
	ladder view.LadderQuery
	totals view.TotalsQuery
}

func (r *request) boardQuery() boardQuery {
	find, paging := r.text("find"), r.paging()
	r.sought = find
	q := boardQuery{
		ladder: view.LadderQuery{Find: find, Paging: paging, Unranked: oneOf(r, "list", []string{"ranked", "unranked"}, "") == "unranked"},
		totals: view.TotalsQuery{Find: find, Paging: paging, Mode: r.mode(), Period: r.period()},
	}

	var boards []string
	for _, ladder := range model.Ladders() {
		boards = append(boards, ladder.String())
	}
	for _, metric := range model.AllMetrics() {
		boards = append(boards, string(metric))
	}
	// Only totals have a mode and a period, so asking for either implies them.
	narrowed, fallback := q.totals.Mode != model.AnyMode || q.totals.Period != model.AllTime, model.InstaDuel.String()
	if narrowed {
		fallback = string(model.ByFrags)
	}
	by := oneOf(r, "by", boards, fallback)
	r.here.Query.Set("by", by)

	ladder, err := model.ParseLadder(by)
	switch {
	case err != nil:
		q.totals.By = model.Metric(by)
	case narrowed:
		r.refuse("by", "a total, not a ladder, when mode or period is given")
	}
	q.ladder.Ladder = ladder
	return q
}

func (p *Portal) leaderboardPage(r *request) error {
	q := r.boardQuery()
	if q.ladder.Ladder != model.NoLadder {
		return r.render(templates.Ladder(r.frame(), ask(r, p.league.Ladder, q.ladder)))
	}
	return r.render(templates.Totals(r.frame(), q.totals, ask(r, p.league.Totals, q.totals)))
}

func (p *Portal) leaderboardJSON(r *request) error {
	q := r.boardQuery()
	if q.ladder.Ladder != model.NoLadder {
		return sendJSON(r, api.NewLadder(ask(r, p.league.Ladder, q.ladder)))
	}
	return sendJSON(r, api.NewTotalsBoard(q.totals.By, ask(r, p.league.Totals, q.totals)))
}
