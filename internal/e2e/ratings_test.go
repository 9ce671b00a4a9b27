package e2e

import (
	"fmt"
	"math"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/portal/api"
)

func TestWinChancesPredictRealDuels(t *testing.T) {
	const firstScoredEvent = 10
	duels, db := testenv.Duels(t), testenv.SQLite(t)
	testenv.Run(t, "import", "--db", db, testenv.DuelsPath(t))
	node := testenv.Serve(t, testenv.NodeConfig{DB: db})

	var scored, picked, loss float64
	for i, duel := range duels {
		winner, loser := duel.Players[0], duel.Players[1]
		if winner.Frags < loser.Frags {
			winner, loser = loser, winner
		}
		if duel.Event < firstScoredEvent || winner.Frags == loser.Frags {
			continue
		}
		var match api.Match
		node.GetJSON(fmt.Sprint("/api/v1/matches/", i+1), &match)
		if first := match.Players[0]; first.Name != winner.Name || first.Frags != winner.Frags || first.WinChance == nil {
			t.Fatalf("duel %d was won by %+v, and its match by %+v", i+1, winner, first)
		}
		chance := *match.Players[0].WinChance
		scored, loss = scored+1, loss-math.Log(chance)
		switch {
		case chance > 0.5:
			picked++
		case chance == 0.5:
			picked += 0.5
		}
	}
	t.Logf("%.0f duels: picked %.2f %% of the winners, log loss %.5f", scored, 100*picked/scored, loss/scored)
	if !(picked/scored >= 0.815 && loss/scored <= 0.39) {
		t.Error("want at least 81.5 % and at most 0.39")
	}
}
