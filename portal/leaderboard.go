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

// rowsAbove is how many rows a page shows above the one that was jumped to.
const rowsAbove = 3

func (r *request) boardQuery() boardQuery {
	paging := r.paging()
	q := boardQuery{
		ladder: view.LadderQuery{Paging: paging, Unranked: oneOf(r, "list", []string{"ranked", "unranked"}, "") == "unranked"},
		totals: view.TotalsQuery{Paging: paging, Mode: r.mode(), Period: r.period()},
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

	ladder, err := model.ParseLadder(by)
	switch {
	case err != nil:
		q.totals.By = model.Metric(by)
	case narrowed && r.keepsForm:
		r.slip("by", "a ladder has no mode or period: only the totals do")
		r.here = r.here.Without("mode", "period")
	case narrowed:
		r.refuse("by", "a total, not a ladder, when mode or period is given")
	}
	r.here.Query.Set("by", by)

	find := r.player
	if ladder == model.ClanLadder {
		find = r.clan
	}
	q.ladder.Ladder, q.ladder.Find = ladder, find("find")
	q.totals.Find = q.ladder.Find
	return q
}

func (p *Portal) leaderboardPage(r *request) error {
	r.keepForm()
	q := r.boardQuery()
	q.ladder.Above, q.totals.Above = rowsAbove, rowsAbove
	if q.ladder.Ladder != model.NoLadder {
		board := ask(r, p.league.Ladder, q.ladder)
		if q.ladder.Find = ""; r.forgive("find") {
			board = ask(r, p.league.Ladder, q.ladder)
		}
		return r.render(templates.Ladder(r.frame(), board))
	}
	board := ask(r, p.league.Totals, q.totals)
	if q.totals.Find = ""; r.forgive("find") {
		board = ask(r, p.league.Totals, q.totals)
	}
	return r.render(templates.Totals(r.frame(), q.totals, board))
}

func (p *Portal) leaderboardJSON(r *request) error {
	q := r.boardQuery()
	if q.ladder.Ladder != model.NoLadder {
		return sendJSON(r, api.NewLadder(ask(r, p.league.Ladder, q.ladder)))
	}
	return sendJSON(r, api.NewTotalsBoard(q.totals.By, ask(r, p.league.Totals, q.totals)))
}
