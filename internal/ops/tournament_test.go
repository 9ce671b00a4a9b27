package ops

import (
	"fmt"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

func TestSeedsFollowRatingsUntilOneIsMoved(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	ctx := t.Context()
	are := func(want string) {
		t.Helper()
		if c.seeds() != want {
			t.Errorf("the seeds are %s, not %s", c.seeds(), want)
		}
	}
	c.duel("cat", 20, "bob", 3)
	c.enter("ann", "bob", "cat")
	are("cat bob ann")
	c.refused(c.events.MoveSeed(ctx, c.organiser, c.id, c.entrant("ann"), 4), model.Invalid, "1 to 3")
	c.ok(c.events.MoveSeed(ctx, c.organiser, c.id, c.entrant("ann"), 1))
	c.duel("dan", 40, "cat", 0)
	c.enter("dan")
	are("ann cat bob dan")
	c.ok(c.events.Withdraw(ctx, c.named("cat"), c.id, c.entrant("cat")))
	are("ann bob dan")
	c.ok(c.events.SeedByRating(ctx, c.organiser, c.id))
	are("dan bob ann")
	c.duel("ann", 90, "dan", 0) // after the event's last change
	c.start()
	testenv.MustHold(t, c.seeds()+".", "ann dan")
}

func TestSigningUp(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.Capacity, s.SignUpEndsAt = 2, noon.Add(time.Minute) })
	ctx := t.Context()
	enter := func(name string) error { _, err := c.events.Enter(ctx, c.named(name), c.id, ""); return err }
	c.enter("ann", "bob")
	c.refused(enter("ann"), model.Conflict, "ann has already entered Cup")
	c.ok(c.events.Withdraw(ctx, c.named("ann"), c.id, c.entrant("ann")))
	c.ok(c.events.Disqualify(ctx, c.organiser, c.id, c.entrant("bob"), ""))
	c.refused(enter("bob"), model.Conflict, "bob is disqualified")
	c.enter("ann", "cat")
	c.refused(c.events.Reinstate(ctx, c.organiser, c.id, c.entrant("bob")), model.Conflict, "is full")
	if c.clock = noon.Add(time.Minute); len(c.get().Entrants) != 3 {
		t.Errorf("the entrants are %+v", c.get().Entrants)
	}
	c.refused(enter("dan"), model.Conflict, "sign-up for Cup ended at 12:01 UTC on 1 March")

	c.ok(c.events.Cancel(ctx, c.organiser, c.id, "too few"))
	c.refused(c.events.Start(ctx, c.organiser, c.id), model.Conflict, "Cup is cancelled")
	c.ok(c.events.Restore(ctx, c.organiser, c.id))
	c.start()
	c.refused(enter("dan"), model.Conflict, "Cup has already started")
	c.logged("olga cancelled Cup (too few).", "olga took back the cancellation of Cup.")
	c.refused(c.events.Start(ctx, c.organiser, 99), model.NotFound, "there is no event 99")
}

func TestATrollCannotEnterAndWithdrawForEver(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	for range 20 {
		c.enter("ann")
		c.ok(c.events.Withdraw(t.Context(), c.named("ann"), c.id, c.entrant("ann")))
	}
	_, err := c.events.Enter(t.Context(), c.named("ann"), c.id, "")
	c.refused(err, model.Limited, "the limit is 20 entries in 1 day")
}

func TestEditingAnEvent(t *testing.T) {
	eachCup(t, nil, func(t *testing.T, c *cup) {
		edit := func(change func(*tournament.Settings)) error {
			s := c.get().Settings
			change(&s)
			return c.events.Edit(t.Context(), c.organiser, c.id, s)
		}
		c.refused(edit(func(*tournament.Settings) {}), model.Invalid, "nothing has been changed")
		c.enter("ann", "bob", "cat")
		c.refused(edit(ofTeams), model.Conflict, "between players and teams")
		c.refused(edit(func(s *tournament.Settings) { s.Capacity = 2 }), model.Conflict, "3 have already entered")
		c.ok(edit(func(s *tournament.Settings) { s.Format.BestOf.Final, s.Format.Pool = 3, []string{"ot"} }))
		c.start()
		c.refused(edit(func(s *tournament.Settings) { s.Format.Pool = nil }), model.Conflict, "the maps cannot change after the start")
		c.ok(edit(func(s *tournament.Settings) { s.Title = "Pokal ü 🏆" }))
		c.logged("olga changed the format, maps of Pokal ü 🏆.", "olga changed the title of")
	})
}

func TestAVetoAndItsUndoing(t *testing.T) {
	pool := []string{"ot", "turbine", "academy", "douze", "memento", "DM_BS1"}
	eachCup(t, func(s *tournament.Settings) { s.Format.Pool = pool }, func(t *testing.T, c *cup) {
		ctx := t.Context()
		c.start("ann", "bob")
		veto := func() bracket.Veto { return c.get().Bracket.Pairing("w1-1").Veto(c.clock) }
		drawn := veto().Drawn
		strike := func(by Actor, i int) error { return c.events.Strike(ctx, by, c.id, "w1-1", model.FoldName(drawn[i])) }
		c.refused(strike(c.named("ann"), 0), model.Conflict, "your opponent's turn")
		c.refused(strike(c.named("eve"), 0), model.Forbidden, "only the two entrants")
		c.ok(strike(c.named("bob"), 0))
		c.ok(strike(c.organiser, 1)) // for ann
		c.ok(strike(c.named("bob"), 2))
		c.ok(strike(c.named("ann"), 4))
		if len(drawn) != 5 || fmt.Sprint(veto().Maps) != fmt.Sprint(drawn[3:4]) {
			t.Errorf("the veto is %+v", veto())
		}
		c.logged("bob struck " + drawn[0] + " in Cup (Final, pairing w1-1).")

		c.ok(c.events.RestartVeto(ctx, c.organiser, c.id, "w1-1", noon.Add(time.Hour)))
		c.refused(strike(c.named("bob"), 3), model.Conflict, "the veto begins at 13:00")
		c.clock = noon.Add(time.Hour)
		c.ok(strike(c.named("bob"), 3))
	})
}

func TestCorrectingResults(t *testing.T) {
	eachCup(t, func(s *tournament.Settings) { s.Format.BestOf.Rounds = 3 }, func(t *testing.T, c *cup) {
		ctx := t.Context()
		c.start(four...)
		meeting := func(key bracket.Key) bracket.Meeting { return c.get().Bracket.Pairing(key).Meeting }
		attach := func(key bracket.Key, match int64) error { return c.events.Attach(ctx, c.organiser, c.id, key, match) }
		game := c.beats("ann", "dan")
		c.refused(attach("w1-2", game), model.Conflict, "already attached to pairing w1-1 of Cup")
		c.refused(attach("w1-2", c.duel("bob", 9, "eve", 1)), model.Invalid, "cat did not play")
		c.refused(attach("w1-2", 77), model.NotFound, "there is no match 77")
		c.refused(attach("w2-1", game), model.Conflict, "does not have both of its entrants")
		c.refused(attach("nonsense", game), model.NotFound, "no such pairing")
		c.refused(c.events.Correct(ctx, c.organiser, c.id, meeting("w1-1"), [2]int{3, 0}), model.Invalid, "best of 3")

		c.ok(c.events.Correct(ctx, c.organiser, c.id, meeting("w1-1"), [2]int{2, 0}))
		c.ok(c.events.Correct(ctx, c.organiser, c.id, meeting("w1-2"), [2]int{2, 1}))
		seen := meeting("w2-1")
		c.ok(c.events.Correct(ctx, c.organiser, c.id, meeting("w1-1"), [2]int{1, 2}))
		c.refused(c.events.Correct(ctx, c.organiser, c.id, seen, [2]int{2, 0}), model.Conflict, "now has other entrants")
		c.beats("bob", "dan")
		c.refused(c.events.UndoRuling(ctx, c.organiser, c.id, "w1-1"), model.Conflict, "later rounds cannot follow")
		c.ok(c.events.Correct(ctx, c.organiser, c.id, meeting("w1-1"), [2]int{0, 2}))
		c.shows("running", "w1-1: dan beats ann 2 : 0", "w1-2: bob beats cat 2 : 1", "w2-1: dan meets bob")
		c.logged("olga set a result in Cup (Semi-finals, pairing w1-1) to 2 : 1 for dan.")
	})
}

func TestPuttingAnEventOffEndsItsCheckIns(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.CheckIn = 2 * time.Hour })
	c.enter("ann")
	for _, step := range []struct {
		later     time.Duration
		checkedIn bool
	}{{15 * time.Minute, true}, {7 * 24 * time.Hour, false}} {
		s := c.get().Settings
		s.StartsAt = s.StartsAt.Add(step.later)
		if c.ok(c.events.Edit(t.Context(), c.organiser, c.id, s)); c.get().Entrants[0].CheckedIn != step.checkedIn {
			t.Errorf("%v later, ann is checked in: %v", step.later, !step.checkedIn)
		}
	}
}

func TestARestoredEventHasLostNoStrikes(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.Format.Pool = []string{"ot", "turbine", "academy"} })
	c.start("ann", "bob")
	c.ok(c.events.Cancel(t.Context(), c.organiser, c.id, ""))
	c.clock = c.clock.Add(time.Hour)
	c.ok(c.events.Restore(t.Context(), c.organiser, c.id))
	c.ok(c.events.Strike(t.Context(), c.named("bob"), c.id, "w1-1", "ot"))
}

func TestNoticesCommitWithTheirChange(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	ctx := t.Context()
	c.must(c.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.AddWebhook(ctx, model.Webhook{Label: "news", Topics: []model.Topic{model.TopicEvents}}, model.WebhookKeys{})
		return err
	}))
	c.start("ann", "bob", "cat")
	c.beats("cat", "bob")
	c.beats("cat", "ann")
	c.refused(c.events.Walkover(ctx, c.organiser, c.id, "w1-2", c.entrant("bob")), model.Conflict, "later rounds cannot follow")
	c.ok(c.EraseAccount(ctx, TheOperator(), "bob"))
	for _, want := range []string{"Cup has started", "cat beats ann 1 : 0", "cat wins Cup", ""} {
		n, err := c.store.NextNotice(ctx, 1)
		if _, err := model.Exists(err); err != nil || n.Title != want {
			t.Fatalf("the next notice is %q, not %q (%v)", n.Title, want, err)
		}
		c.must(c.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteNotice(ctx, n.ID) }))
	}
}
