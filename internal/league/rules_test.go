package league_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/view"
)

// fewestFragsWin is another version of the rules: as in golf, the lower score takes a duel.
func fewestFragsWin(m *model.Match) model.Verdict {
	v := judge.Match(m)
	v.Players[0].Result, v.Players[1].Result = v.Players[1].Result, v.Players[0].Result
	return v
}

func TestANewVersionOfTheRulesReachesEveryFigure(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		ctx := t.Context()
		// figures gives a's result and rating in the first match, and then a's wins, losses, streak and rating now.
		figures := func() string {
			first, a := must(l.Match(ctx, 1)), must(l.Player(ctx, "a"))
			line := first.Lines[slices.IndexFunc(first.Lines, func(l view.Line) bool { return l.Name == "a" })]
			return fmt.Sprint(line.Result, " ", line.Forecast.After, ", ", a.Totals.Wins, "-", a.Totals.Losses, " ", a.Streak, " ", a.Ladders[0].Rating > 1500)
		}
		w.Clan("All", "a", "b", "c", "d", "e")
		w.Record(w.Duel("a", 9, "b", 5))
		w.Record(w.Duel("a", 9, "c", 5))
		expect(t, "at first", figures(), "win 1570, 2-0 2 true")

		newer := stats.New(w.Store, slog.New(slog.DiscardHandler))
		newer.Rules = stats.Rules{Version: w.Stats.Rules.Version + 1, Judge: fewestFragsWin}

		// The newer node stops halfway. The old figures stay up, and the older node leaves the work alone.
		halfway, stop := context.WithCancel(ctx)
		_ = newer.Settle(halfway, func(int64, int64) { stop() })
		w.SetTime(time.Now().Add(time.Minute)) // when the lease has run out
		if err := w.Stats.Settle(ctx, nil); !strings.Contains(fmt.Sprint(err), "run a newer sauerworld") {
			t.Errorf("the older node: %v", err)
		}
		w.Record(w.Duel("a", 9, "d", 5))
		expect(t, "meanwhile", figures(), "win 1570, 3-0 3 true")
		expect(t, "notice", must(l.Home(ctx)).Recomputing, true)

		newer.Now = w.Now
		expect(t, "rebuild", newer.Settle(ctx, nil), nil)
		expect(t, "afterwards", figures(), "loss 1457, 0-3 -3 false")
		expect(t, "winner first", must(l.Match(ctx, 1)).Sides[0].Name, "b")
		expect(t, "board", must(l.Totals(ctx, view.TotalsQuery{By: model.ByWins, Mode: model.AnyMode})).Items[0].Account.Name, "b")

		// The older node still stores facts, and a newer one judges them.
		late := w.Record(w.Duel("a", 9, "e", 5))
		expect(t, "before it is entered", must(l.Match(ctx, late)).Unrated, model.UnratedPending)
		expect(t, "catching up", newer.Settle(ctx, nil), nil)
		expect(t, "at last", figures(), "loss 1457, 0-4 -4 false")
		if err := w.Stats.Open(ctx); !strings.Contains(fmt.Sprint(err), "run a newer sauerworld") {
			t.Errorf("an older program starts: %v", err)
		}
	})
}
