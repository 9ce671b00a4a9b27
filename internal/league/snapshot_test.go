package league

import (
	"log/slog"
	"testing"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

func TestSlowPageHoldsUpNoOtherAndSeesNoChange(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	l := New(w.Store, account.NewDirectory(w.Store, slog.New(slog.DiscardHandler)))
	w.Record(w.Duel("a", 9, "b", 5))
	query := view.TotalsQuery{By: model.ByFrags, Mode: model.AnyMode}

	slow, err := answer(t.Context(), l, func(r *reading) (*ranking, error) {
		// While this page is being made, a match is stored and another page is answered.
		w.Record(w.Duel("c", 20, "d", 5))
		if board, err := l.Totals(t.Context(), query); err != nil || board.Total != 4 {
			t.Errorf("the other page has %d players, %v", board.Total, err)
		}
		return r.rankTotals(query)
	})
	if err != nil || slow.total != 2 {
		t.Errorf("the slow page has %+v, %v", slow, err)
	}
}
