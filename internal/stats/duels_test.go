package stats_test

import (
	"math"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestWinChancesPredictRealDuels(t *testing.T) {
	const firstScoredEvent = 10
	duels := testenv.Duels(t)
	w := statstest.New(t, storetest.SQLite(t))
	games := make([]stats.Past, len(duels))
	for i, duel := range duels {
		var lines []statstest.Line
		for _, p := range duel.Players {
			lines = append(lines, statstest.Line{Player: p.Name, Frags: p.Frags, Deaths: p.Deaths})
		}
		games[i] = statstest.Ended(duel.At, w.Game(model.Mode(duel.Mode), duel.Map, lines...))
	}
	w.Backfill(games...)

	var scored, picked, loss float64
	for i, m := range w.Figures().Matches {
		if duels[i].Event < firstScoredEvent || m.Verdict.Players[0].Result != model.Win || m.Verdict.Ladder == model.NoLadder {
			continue
		}
		chance := m.Effect.Players.Of(m.Players[0].AccountID).WinChance
		scored, loss = scored+1, loss-math.Log(chance)
		if chance > 0.5 {
			picked++
		} else if chance == 0.5 {
			picked += 0.5
		}
	}
	t.Logf("%.0f duels: picked %.1f%% of winners, log loss %.3f", scored, 100*picked/scored, loss/scored)
	if scored == 0 || picked/scored < 0.77 || loss/scored > 0.45 {
		t.Error("want at least 77% and at most 0.45")
	}
}
