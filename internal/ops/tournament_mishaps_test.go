package ops

import (
	"fmt"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// With four entrants, ann meets dan in w1-1 and bob meets cat in w1-2.
var four = []string{"ann", "bob", "cat", "dan"}

func TestAnEventOfTwo(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		c.enter("ann")
		c.refused(c.events.Start(t.Context(), c.organiser, c.id), model.Conflict, "an event needs 2 entrants")
		c.start("bob")
		c.beats("bob", "ann")
		c.shows("finished, won by bob", "w1-1: bob beats ann 1 : 0")
		c.logged("olga announced Cup.", "ann entered Cup.", "olga started Cup with 2 entrants.",
			"olga counted match 1 for Cup (Final, pairing w1-1).", "The master declared bob the winner of Cup.")
		past, err := c.store.Tournaments(t.Context(), tournament.Filter{States: []model.TournamentState{model.TournamentFinished}})
		if c.must(err); len(past) != 1 || past[0].Winner.Name() != "bob" || past[0].EntrantCount != 2 || c.placeOf("bob") != 1 || c.placeOf("ann") != 2 {
			t.Errorf("the past events are %+v", past)
		}
	})
}

func TestAnEventOf256(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	for i := range 256 {
		c.enter(fmt.Sprintf("p%03x", 0x222+i))
	}
	_, err := c.events.Enter(t.Context(), c.named("late"), c.id, "")
	c.refused(err, model.Conflict, "Cup is full, with 256 entrants")
	c.start()
	for _, p := range c.get().Bracket.Pairings {
		// The better seed wins, and has the lower id.
		sides := c.get().Bracket.Pairing(p.Key).Sides
		c.ok(c.events.Walkover(t.Context(), c.organiser, c.id, p.Key, min(sides[0], sides[1])))
	}
	for name, place := range map[string]int{"p222": 1, "p223": 2, "p225": 3, "p226": 5, "p321": 129} {
		if got := c.placeOf(name); got != place {
			t.Errorf("%s has place %d, not %d", name, got, place)
		}
	}
}

func TestAnOddNumberOfEntrants(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	c.start("ann", "bob", "cat")
	c.shows("running", "w1-2: bob meets cat")
	c.beats("cat", "bob")
	c.beats("ann", "cat")
	c.shows("finished, won by ann", "w1-2: cat beats bob 1 : 0", "w2-1: ann beats cat 1 : 0")
}

func TestNoShows(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.CheckIn = 30 * time.Minute })
	ctx := t.Context()
	c.enter("eve", "ann", "bob", "cat")
	c.refused(c.events.CheckIn(ctx, c.named("ann"), c.id, c.entrant("ann")), model.Conflict, "opens at 12:30 UTC on 1 March")
	c.ok(c.events.CheckIn(ctx, c.organiser, c.id, c.entrant("cat")))
	c.clock = noon.Add(30 * time.Minute)
	for _, name := range []string{"ann", "bob"} {
		c.ok(c.events.CheckIn(ctx, c.named(name), c.id, c.entrant(name)))
	}
	c.start("dan") // who is checked in by entering now
	c.logged("The master took eve out of Cup (not checked in).")
	c.refused(c.events.Reinstate(ctx, c.organiser, c.id, c.entrant("eve")), model.Conflict, "take back the start first")

	c.refused(c.events.Walkover(ctx, c.organiser, c.id, "w1-1", c.entrant("bob")), model.Invalid, "one of the pairing's two entrants")
	c.ok(c.events.Walkover(ctx, c.organiser, c.id, "w1-1", c.entrant("dan")))
	c.ok(c.events.Walkover(ctx, c.organiser, c.id, "w1-2", 0))
	c.shows("finished, won by dan", "w1-1: dan gets a walkover against ann", "w1-2: Neither bob nor cat came to play")

	c.ok(c.events.UndoRuling(ctx, c.organiser, c.id, "w1-2"))
	c.shows("running", "w1-1: dan gets a walkover against ann", "w1-2: bob meets cat")
	if c.placeOf("dan") != 0 {
		t.Error("dan has kept the trophy")
	}
	c.refused(c.events.Unstart(ctx, c.organiser, c.id), model.Conflict, "already has results")
	c.ok(c.events.UndoRuling(ctx, c.organiser, c.id, "w1-1"))
	c.ok(c.events.Unstart(ctx, c.organiser, c.id))
	c.ok(c.events.CheckIn(ctx, c.named("eve"), c.id, c.entrant("eve")))
	if c.start(); c.seeds() != "eve ann bob cat dan" {
		t.Errorf("the seeds are %s", c.seeds())
	}
}

func TestADrawnGameIsPlayedAgain(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	c.start("ann", "bob")
	c.ok(c.events.Attach(t.Context(), c.organiser, c.id, "w1-1", c.duel("ann", 15, "bob", 15)))
	c.shows("running", "w1-1: ann meets bob")
	c.refused(c.events.Correct(t.Context(), c.organiser, c.id, c.get().Bracket.Pairings[0].Meeting, [2]int{}), model.Invalid, "cannot be drawn")
	c.beats("ann", "bob")
	c.shows("finished, won by ann", "w1-1: ann beats bob 1 : 0")
}

func TestAWithdrawal(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.Format.Pool = []string{"ot", "turbine", "academy"} })
	ctx := t.Context()
	c.start(four...)
	c.ok(c.events.Withdraw(ctx, c.named("ann"), c.id, c.entrant("ann")))
	c.shows("running", "w1-1: dan gets a walkover against ann", "w1-2: bob meets cat")

	// The time for strikes would be over by now.
	c.clock = c.clock.Add(time.Hour)
	c.ok(c.events.Reinstate(ctx, c.organiser, c.id, c.entrant("ann")))
	if v := c.get().Bracket.Pairing("w1-1").Veto(c.clock); v.Turn != c.entrant("dan") || len(v.Struck) != 0 {
		t.Errorf("the veto has not begun again: %+v", v)
	}

	c.beats("bob", "cat")
	c.refused(c.events.Withdraw(ctx, c.named("cat"), c.id, c.entrant("cat")), model.Conflict, "cat has nothing left to play")
	c.ok(c.events.Withdraw(ctx, c.named("ann"), c.id, c.entrant("ann")))
	c.beats("dan", "bob")
	c.refused(c.events.Reinstate(ctx, c.organiser, c.id, c.entrant("ann")), model.Conflict, "dan against bob (Final) already has a result")
	c.shows("finished, won by dan", "w1-1: dan gets a walkover against ann", "w1-2: bob beats cat 1 : 0", "w2-1: dan beats bob 1 : 0")
	c.logged("ann withdrew themselves from Cup.", "olga put ann back in Cup.")
}

func TestABanInMidEvent(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		ctx := t.Context()
		c.start(four...)
		_, err := c.BanFor(ctx, TheOperator(), "ann", time.Hour, "")
		c.ok(err)
		c.shows("running", "w1-1: dan gets a walkover against ann", "w1-2: bob meets cat")
		c.refused(c.events.Reinstate(ctx, c.organiser, c.id, c.entrant("ann")), model.Conflict, "no player left who is not banned")
		c.clock = c.clock.Add(time.Hour)
		c.ok(LiftEndedBans(ctx, c.store, c.clock))
		c.shows("running", "w1-1: ann meets dan", "w1-2: bob meets cat")

		_, err = c.BanCheater(ctx, TheOperator(), "ann", "")
		c.ok(err)
		c.beats("bob", "cat")
		c.beats("dan", "bob")
		_, err = c.Unban(ctx, TheOperator(), "ann")
		c.ok(err)
		_, err = c.Ban(ctx, TheOperator(), "dan", "")
		c.ok(err)
		c.shows("finished, won by dan", "w1-1: dan gets a walkover against ann", "w1-2: bob beats cat 1 : 0", "w2-1: dan beats bob 1 : 0")
		c.logged("The master took ann out of Cup (banned).", "The master put ann back in Cup.")

		c.ok(c.events.Disqualify(ctx, c.organiser, c.id, c.entrant("dan"), "aimbot"))
		if c.placeOf("dan") != 0 || c.placeOf("bob") != 1 {
			t.Errorf("dan has place %d, and bob %d", c.placeOf("dan"), c.placeOf("bob"))
		}
		c.logged("olga disqualified dan from Cup (aimbot).", "The master declared bob the winner of Cup.")
	})
}

func TestABanThatEndsAfterLaterRoundsWerePlayed(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.Format.Knockout = bracket.Double })
	c.start(four...)
	_, err := c.Ban(t.Context(), TheOperator(), "ann", "")
	c.ok(err)
	c.beats("bob", "cat")
	c.beats("dan", "bob")
	_, err = c.Unban(t.Context(), TheOperator(), "ann")
	c.ok(err)
	c.logged("The master left ann out of Cup after the ban, since later rounds have been played.")
	c.shows("running", "w1-1: dan gets a walkover against ann", "w1-2: bob beats cat 1 : 0", "w2-1: dan beats bob 1 : 0",
		"l1-1: cat gets a walkover against ann", "l2-1: bob meets cat")
}

func TestAnErasureInMidEvent(t *testing.T) {
	eachCup(t, func(s *tournament.Settings) { s.Title, s.Rules = "Ann Cup", "Ask ann or olga." }, func(t *testing.T, c *cup) {
		ctx := t.Context()
		c.start(four...)
		c.beats("ann", "dan")
		c.beats("bob", "cat")
		c.ok(c.EraseAccount(ctx, TheOperator(), "ann"))
		c.shows("finished, won by bob", "w1-1: [erased] beats dan 1 : 0", "w1-2: bob beats cat 1 : 0", "w2-1: bob gets a walkover against [erased]")

		_, err := c.Demote(ctx, TheOperator(), "olga")
		c.ok(err)
		c.ok(c.EraseAccount(ctx, TheOperator(), "olga"))
		c.ok(c.EraseAccount(ctx, TheOperator(), "bob"))
		if e := c.get(); e.Title != "[erased] Cup" || e.Rules != "Ask [erased] or [erased]." || e.OrganiserID != 0 || e.NameOf(e.WinnerID) != model.Erased {
			t.Errorf("the event is %+v", e)
		}
		testenv.MustLack(t, c.log(), "ann ", "Ann", "bob", "olga")
		if left, err := c.store.Participations(ctx, model.PlayerOf(c.named("ann").AccountID)); err != nil || len(left) != 0 {
			t.Errorf("ann has left %+v (%v)", left, err)
		}
	})
}

func TestAMergeInMidEvent(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		merge := func(from, into string) {
			t.Helper()
			_, _, err := c.MergeAccounts(t.Context(), TheOperator(), from, c.named(into).Name)
			c.ok(err)
		}
		c.start(four...)
		merge("dan", "max") // who has not entered
		c.shows("running", "w1-1: ann meets max", "w1-2: bob meets cat")
		c.beats("max", "ann")
		merge("max", "ann") // who is out, and takes over the entrant that is not
		c.shows("running", "w1-1: ann beats [erased] 1 : 0", "w1-2: bob meets cat")
		merge("cat", "bob") // who would meet himself
		c.shows("running", "w1-1: ann beats [erased] 1 : 0", "w1-2: bob gets a walkover against [erased]", "w2-1: ann meets bob")
		c.logged("(erased, or merged into another entrant)")
		c.beats("ann", "bob")
		if merge("ann", "bob"); c.placeOf("bob") != 1 {
			t.Errorf("the merged account has place %d", c.placeOf("bob"))
		}
	})
}

func TestAVoidedMatchThatHadDecidedARound(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		ctx, admin := t.Context(), c.actors[Admin]
		c.start(four...)
		first := c.beats("ann", "dan")
		c.beats("bob", "cat")
		c.ok(c.VoidMatch(ctx, admin, first))
		c.shows("running", "w1-1: ann meets dan", "w1-2: bob beats cat 1 : 0")
		c.ok(c.UnvoidMatch(ctx, admin, first))
		c.shows("running", "w1-1: ann beats dan 1 : 0", "w1-2: bob beats cat 1 : 0", "w2-1: ann meets bob")

		c.ok(c.VoidMatch(ctx, admin, first))
		replay := c.beats("dan", "ann")
		c.ok(c.UnvoidMatch(ctx, admin, first))
		c.shows("running", "w1-1: dan beats ann 1 : 0", "w1-2: bob beats cat 1 : 0", "w2-1: dan meets bob")
		c.logged("The master took match 1 out of Cup (Semi-finals, pairing w1-1), since it is void.",
			"The master left match 1 out of Cup (Semi-finals, pairing w1-1) although it is void no longer")

		final := c.beats("dan", "bob")
		c.ok(c.VoidMatch(ctx, admin, replay))
		c.shows("finished, won by dan", "w1-1: dan beats ann 1 : 0", "w1-2: bob beats cat 1 : 0", "w2-1: dan beats bob 1 : 0")
		c.logged("The master let match 3 stand in Cup (Semi-finals, pairing w1-1) although it is void, since later rounds have been played.")
		c.refused(c.events.Detach(ctx, c.organiser, c.id, replay), model.Conflict, "later rounds cannot follow: dan against bob (Final)")

		c.ok(c.VoidMatch(ctx, admin, final))
		c.logged("The master reopened Cup")
		c.ok(c.events.Detach(ctx, c.organiser, c.id, replay))
		c.shows("running", "w1-1: ann meets dan", "w1-2: bob beats cat 1 : 0")
		c.refused(c.events.Attach(ctx, c.organiser, c.id, "w1-1", replay), model.Conflict, "match 3 is void")
	})
}

func TestAHiddenMatchKeepsItsMapOutOfItsEvent(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		ctx := t.Context()
		c.start("ann", "bob")
		match := c.duel("ann", 20, "bob", 10)
		hide := func() error { return c.HideMatch(ctx, TheOperator(), match, "insulting") }
		c.ok(hide())
		for _, step := range []struct {
			act  func() error
			want string
		}{
			{func() error { return c.events.Attach(ctx, c.organiser, c.id, "w1-1", match) }, model.HiddenText},
			{func() error { return c.ShowMatch(ctx, TheOperator(), match) }, "ot"},
			{hide, model.HiddenText},
		} {
			if c.ok(step.act()); c.get().Game(match).Map != step.want {
				t.Errorf("the map is %s, not %s", c.get().Game(match).Map, step.want)
			}
		}
	})
}
