package bracket_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
)

var pool = strings.Fields("academy complex douze frozen kffa memento metl4 ot turbine")

func withVeto(bestOf, maps int) bracket.Rules {
	return bracket.Rules{Knockout: bracket.Single, BestOf: bracket.BestOf{Rounds: bestOf}, Pool: pool[:maps], Strikes: bracket.DefaultStrikes}
}

func (e *event) strike(by bracket.ID, name string) {
	e.tb.Helper()
	p := e.Pairing("w1-1")
	if err := p.CheckStrike(by, name, e.tick()); err != nil {
		e.tb.Fatal(err)
	}
	e.facts.Strikes = append(e.facts.Strikes, bracket.Strike{Meeting: p.Meeting, By: by, Map: name, At: e.now})
	e.build()
}

func (e *event) wantRefusal(by bracket.ID, name, want string) {
	e.tb.Helper()
	if err := e.Pairing("w1-1").CheckStrike(by, name, e.now); err == nil || !strings.Contains(err.Error(), want) {
		e.tb.Errorf("%d striking %s gave %v, want %q", by, name, err, want)
	}
}

func TestEachSideStrikesTwoOfFiveMapsLowerSeedFirst(t *testing.T) {
	e := newEvent(t, withVeto(1, 9), 2)
	drawn := e.Pairing("w1-1").Veto(e.now).Drawn
	// Stored strikes name these maps, so the draw must never change.
	if got := strings.Join(drawn, " "); got != "complex memento kffa douze turbine" {
		t.Fatalf("the draw is %s", got)
	}
	e.wantRefusal(1, drawn[0], "opponent's turn")
	e.wantRefusal(3, drawn[0], "only the two")
	e.wantRefusal(2, "reissen", "not one of those drawn")
	e.strike(2, drawn[0])
	e.wantRefusal(1, drawn[0], "already struck")
	e.strike(1, drawn[1])
	e.strike(2, drawn[4])
	e.strike(1, drawn[3])
	e.wantRefusal(2, drawn[2], "over")
	if v := e.Pairing("w1-1").Veto(e.now); !slices.Equal(v.Maps, drawn[2:3]) || !v.DoneAt.Equal(e.now) || !v.Allows(drawn[2]) || v.Allows(drawn[0]) {
		t.Errorf("the veto is %+v", v)
	}

	e.facts.Restarts = []bracket.Restart{{Key: "w1-1", At: e.now.Add(time.Hour)}}
	e.build()
	e.wantRefusal(2, drawn[0], "begins at 20:04")
	e.now = e.now.Add(time.Hour)
	e.strike(2, drawn[0])
}

func TestTheVetoFitsTheGamesAndThePool(t *testing.T) {
	for _, c := range []struct{ bestOf, pool, drawn, struck, maps int }{
		{1, 9, 5, 4, 1}, {3, 9, 7, 4, 3}, {5, 9, 9, 4, 5}, {3, 6, 5, 2, 3}, {1, 4, 3, 2, 1}, {1, 2, 1, 0, 1}, {5, 2, 2, 0, 5}, {3, 0, 0, 0, 0},
	} {
		v := newEvent(t, withVeto(c.bestOf, c.pool), 2).Pairing("w1-1").Veto(start.Add(time.Hour))
		if len(v.Drawn) != c.drawn || len(v.Struck) != c.struck || len(v.Maps) != c.maps || v.Allows("reissen") != (c.pool == 0) {
			t.Errorf("%+v gave %+v", c, v)
		}
	}
}

func TestASideThatNeverStrikesIsWaitedForOnce(t *testing.T) {
	e := newEvent(t, withVeto(1, 9), 2)
	if v := e.Pairing("w1-1").Veto(start.Add(time.Hour)); !v.DoneAt.Equal(start.Add(10*time.Minute)) || v.Maps[0] != v.Drawn[0] {
		t.Errorf("with no strike at all, the veto is %+v", v)
	}
	e.now = start.Add(5 * time.Minute)
	drawn := e.Pairing("w1-1").Veto(e.now).Drawn
	e.wantRefusal(2, drawn[0], "your time ran out")
	e.strike(1, drawn[0])
	e.strike(1, drawn[1])
	if v := e.Pairing("w1-1").Veto(e.now); !v.DoneAt.Equal(start.Add(7*time.Minute)) || !slices.Equal(v.Maps, drawn[2:3]) {
		t.Errorf("the veto is %+v", v)
	}
}

func TestAGroupsVetoHasNoClockUntilItsRoundComes(t *testing.T) {
	e := newEvent(t, bracket.Rules{Pool: pool, Strikes: 2}, 4)
	e.now = start.Add(24 * time.Hour)
	if v := e.between(1, 3).Veto(e.now); v.Turn != 3 || !v.Deadline.IsZero() {
		t.Errorf("before the first round is played, the veto is %+v", v)
	}
	e.beat(1, 4)
	e.beat(2, 3)
	if v := e.between(1, 3).Veto(e.now); !v.Deadline.Equal(e.now.Add(5 * time.Minute)) {
		t.Errorf("after the first round, the veto is %+v", v)
	}
}

func TestAMapIsPlayedOnceUnlessItWasDrawn(t *testing.T) {
	e := newEvent(t, withVeto(3, 3), 2)
	maps := e.Pairing("w1-1").Veto(e.now).Maps
	e.beat(1, 2)
	e.score(1, 2, 4, 4)
	if left := e.Pairing("w1-1").Veto(e.now).Left; !slices.Equal(left, maps[1:]) {
		t.Errorf("of %v, %v are left", maps, left)
	}
}
