package bracket_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

var (
	single = bracket.Rules{Knockout: bracket.Single}
	double = bracket.Rules{Knockout: bracket.Double}
)

func wantPlaces(t *testing.T, e *event, want ...int) {
	t.Helper()
	if got := e.places(); !slices.Equal(got, want) {
		t.Errorf("the places by seed are %v, want %v", got, want)
	}
}

func TestRoundsHaveNamesAndLengths(t *testing.T) {
	lengths := bracket.BestOf{QuarterFinals: 3, Final: 5}
	for want, rules := range map[string]bracket.Rules{
		"w1-1 Round 1 1, w2-1 Quarter-finals 3, w3-1 Semi-finals 3, w4-1 Final 5, t1-1 Third place 3": {
			Knockout: bracket.Single, ThirdPlace: true, BestOf: lengths,
		},
		"w1-1 Winners' round 1 1, w2-1 Winners' round 2 1, w3-1 Winners' semi-finals 3, w4-1 Winners' final 3, " +
			"l1-1 Losers' round 1 1, l2-1 Losers' round 2 1, l3-1 Losers' round 3 1, l4-1 Losers' round 4 1, " +
			"l5-1 Losers' semi-final 3, l6-1 Losers' final 3, f1-1 Grand final 5, f2-1 Second grand final 5": {
			Knockout: bracket.Double, BestOf: lengths,
		},
	} {
		var got []string
		for _, r := range newEvent(t, rules, 11).Rounds {
			got = append(got, fmt.Sprintf("%s %s %d", r.Pairings[0].Key, r.Name, r.BestOf))
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("the rounds are\n%s, want\n%s", got, want)
		}
	}
}

func TestFiveInADoubleElimination(t *testing.T) {
	e := newEvent(t, double, 5)
	for _, game := range [][2]bracket.ID{{4, 5}, {2, 3}, {1, 4}, {5, 3}, {2, 1}, {4, 5}, {1, 4}, {1, 2}} {
		e.beat(game[0], game[1])
	}
	if e.Finished {
		t.Fatal("the event is over, though 2 has lost only once")
	}
	e.beat(1, 2)
	wantPlaces(t, e, 1, 2, 5, 3, 4)
	if !e.FinishedAt.Equal(e.now) {
		t.Errorf("it finished at %v, want %v", e.FinishedAt, e.now)
	}
}

func TestADrawnGameIsReplayedInAKnockoutAndStandsInAGroup(t *testing.T) {
	e := newEvent(t, single, 2)
	e.score(1, 2, 7, 7)
	e.beat(2, 1)
	wantPlaces(t, e, 2, 1)

	e = newEvent(t, bracket.Rules{BestOf: bracket.BestOf{Groups: 3}}, 2)
	e.score(1, 2, 7, 7)
	e.score(2, 1, 9, 1)
	e.score(1, 2, 3, 2)
	want := bracket.Row{Entrant: 2, Place: 1, Played: 1, Drawn: 1, Points: 1, GamesWon: 1, GamesLost: 1, ScoreFor: 18, ScoreAgainst: 11, TieBreak: bracket.ByScore}
	if got := e.Groups[0].Table[0]; got != want || e.Winner != 2 {
		t.Errorf("the table begins with %+v, want %+v", got, want)
	}
}

func TestADoubleNoShowGivesTheNextOpponentABye(t *testing.T) {
	e := newEvent(t, single, 4)
	e.rule("w1-1", bracket.Ruling{Walkover: true})
	e.beat(3, 2)
	wantPlaces(t, e, 2, 2, 1, 2)

	e = newEvent(t, double, 2)
	e.rule("w1-1", bracket.Ruling{Walkover: true})
	if !e.Finished || e.Winner != 0 {
		t.Errorf("an event that nobody came to is finished: %v, and won by %d", e.Finished, e.Winner)
	}
}

func TestLeavingForfeitsWhatIsLeft(t *testing.T) {
	e := newEvent(t, double, 4)
	e.beat(1, 4)
	e.exit(1, false)
	e.beat(2, 3)
	e.beat(3, 4)
	e.beat(2, 3)
	wantPlaces(t, e, 3, 1, 2, 4)

	e.exit(2, true)
	wantPlaces(t, e, 2, 0, 1, 3)
	if e.Winner != 3 {
		t.Errorf("with the champion disqualified, %d has the title", e.Winner)
	}
}

func TestAGroupsPlaceGoesToSomeoneWhoIsStillThere(t *testing.T) {
	e := newEvent(t, bracket.Rules{Knockout: bracket.Single, Groups: 1, Advance: 2}, 3)
	e.beat(1, 2)
	e.beat(1, 3)
	e.exit(1, false)
	e.beat(3, 2)
	if got := e.Pairing("w1-1").Sides; got != [2]bracket.ID{3, 2} {
		t.Errorf("the final is between %v", got)
	}
}

func TestLaterRoundsFollowACorrectionOrSayWhyNot(t *testing.T) {
	e := newEvent(t, single, 4)
	e.beat(1, 4)
	e.beat(2, 3)
	name := func(id bracket.ID) string { return fmt.Sprint("seed ", id) }
	correct := func(winner bracket.ID, wins [2]int) error {
		before := e.Bracket
		e.rule("w1-1", bracket.Ruling{Winner: winner, Wins: wins})
		return before.CheckChange(e.Bracket, name)
	}

	readyAt := e.Pairing("w2-1").ReadyAt
	if err := correct(1, [2]int{1, 0}); err != nil || !e.Pairing("w2-1").ReadyAt.Equal(readyAt) {
		t.Errorf("confirming a winner gave %v, or moved the next round's time", err)
	}
	if err := correct(4, [2]int{0, 1}); err != nil || !e.between(4, 2).ReadyAt.Equal(e.now) {
		t.Errorf("changing a winner gave %v, or did not ready the next round anew", err)
	}
	e.beat(4, 2)
	err := correct(1, [2]int{1, 0})
	if model.CodeOf(err) != model.Conflict || !strings.Contains(err.Error(), "seed 4 against seed 2 (Final)") {
		t.Errorf("changing a winner who has played on gave %v", err)
	}
	if final := e.between(1, 2); len(final.Games) > 0 {
		t.Error("a game has passed to someone who did not play it")
	}
}

func TestAVoidReopensItsPairingAndKeepsLaterResults(t *testing.T) {
	e := newEvent(t, single, 4)
	e.beat(1, 4)
	e.beat(2, 3)
	e.beat(2, 1)
	before := e.Bracket
	e.facts.Games = e.facts.Games[1:]
	e.build()
	if displaced := before.Displaced(e.Bracket); e.Finished || len(displaced) != 1 || displaced[0].Key != "w2-1" {
		t.Fatalf("finished: %v, displaced: %v", e.Finished, displaced)
	}
	e.beat(1, 4)
	wantPlaces(t, e, 2, 1, 3, 3)
	if !e.FinishedAt.Equal(e.now) {
		t.Errorf("it finished at %v, want %v", e.FinishedAt, e.now)
	}
}

func TestBadRulingsAreRefused(t *testing.T) {
	p := newEvent(t, bracket.Rules{Knockout: bracket.Single, BestOf: bracket.BestOf{Rounds: 3}}, 4).Pairing("w1-1")
	for want, r := range map[string]bracket.Ruling{
		"other entrants":  {Meeting: bracket.Meeting{Key: p.Key, Sides: [2]bracket.ID{1, 2}}, Winner: 1, Walkover: true},
		"two entrants":    {Meeting: p.Meeting, Winner: 2, Walkover: true},
		"best of 3":       {Meeting: p.Meeting, Winner: 1, Wins: [2]int{3, 0}},
		"won more games":  {Meeting: p.Meeting, Winner: 1, Wins: [2]int{1, 2}},
		"cannot be drawn": {Meeting: p.Meeting, Wins: [2]int{1, 1}},
	} {
		if err := p.CheckRuling(r); model.CodeOf(err) != model.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", r, err, want)
		}
	}
}

func TestRulesFitTheTurnoutOrSayWhyNot(t *testing.T) {
	for _, c := range []struct {
		rules    bracket.Rules
		entrants int
		want     string
	}{
		{single, 1, "2 to 256 entrants"},
		{single, 257, "2 to 256 entrants"},
		{bracket.Rules{}, 33, "at most 32"},
		{bracket.Rules{Groups: 2}, 8, "need a knockout"},
		{bracket.Rules{Knockout: bracket.Single, Groups: 2}, 8, "of each group go on"},
		{bracket.Rules{BestOf: bracket.BestOf{Final: 2}}, 8, "odd number"},
		{bracket.Rules{BestOf: bracket.BestOf{Final: -1}}, 8, "odd number"},
		{bracket.Rules{Pool: []string{"ot", "ot"}}, 8, "twice"},
		{bracket.Rules{Knockout: bracket.Single, Groups: 8, Advance: 4}, 7, "3 groups, 2 go on"},
		{bracket.Rules{Knockout: bracket.Single, Groups: 4, Advance: 1}, 3, "1 groups, 2 go on"},
		{bracket.Rules{Knockout: bracket.Single, Groups: 2, Advance: 4}, 100, "4 groups, 4 go on"},
	} {
		fitted, err := c.rules.Fit(c.entrants)
		got := fmt.Sprintf("%d groups, %d go on", fitted.Groups, fitted.Advance)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v for %d gave %q, want %q", c.rules, c.entrants, got, c.want)
		}
	}
}
