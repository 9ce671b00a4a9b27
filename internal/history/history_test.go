package history_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var (
	newYear = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	host    = ops.TheOperator()
)

func day(n int) time.Time { return newYear.AddDate(0, 0, n) }

// site is a running stats service with the host's operations beside it, on day 100.
type site struct {
	*statstest.World
	t   *testing.T
	ops *ops.Service
}

func newSite(t *testing.T, st *store.Store) *site {
	t.Helper()
	w := statstest.New(t, st)
	w.SetTime(day(100))
	return &site{w, t, ops.New(ops.Config{Store: st, Log: publiclog.NewWriter(st, slog.New(slog.DiscardHandler)), Now: w.Now})}
}

func eachSite(t *testing.T, test func(*testing.T, *site)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, newSite(t, st)) })
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// duel is an insta duel on ot.
type duel struct {
	at     time.Time
	a      string
	fragsA int
	b      string
	fragsB int
}

func (s *site) request(duels ...duel) history.Request {
	s.t.Helper()
	var text strings.Builder
	text.WriteString("match,time,mode,map,player,frags,deaths\n")
	for i, d := range duels {
		fmt.Fprintf(&text, "%d,%d,3,OT,%s,%d,%d\n%[1]d,%[2]d,3,OT,%[6]s,%[5]d,%[4]d\n", i, d.at.Unix(), d.a, d.fragsA, d.fragsB, d.b)
	}
	file, err := matchcsv.Read(strings.NewReader(text.String()), matchcsv.Options{Now: s.Now()})
	s.must(err)
	return history.Request{File: file, Name: "cup.csv", Settle: s.settle, Progress: func(int64, int64) {}}
}

func (s *site) settle(ctx context.Context) error { return s.Stats.Settle(ctx, nil) }

func (s *site) bring(duels ...duel) history.Outcome {
	s.t.Helper()
	outcome, err := s.ops.ImportMatches(s.t.Context(), host, s.request(duels...))
	s.must(err)
	s.must(s.settle(s.t.Context()))
	return outcome
}

// play has a duel reported when it ends.
func (s *site) play(d duel) {
	s.t.Helper()
	report, now := s.Duel(d.a, d.fragsA, d.b, d.fragsB), s.Now()
	s.SetTime(d.at)
	defer s.SetTime(now)
	s.Record(report)
}

func (s *site) takeBack(id int64) {
	s.t.Helper()
	_, err := s.ops.TakeBackImport(s.t.Context(), host, id)
	s.must(err)
	s.must(s.settle(s.t.Context()))
}

// listed returns the winners' frags, in the order of history.
func (s *site) listed() (frags []int) {
	s.t.Helper()
	ctx, byID := s.t.Context(), map[int64]int{}
	for _, m := range s.Figures().Matches {
		byID[m.ID] = m.Players[0].Frags
	}
	f, err := s.Store.Figures(ctx)
	s.must(err)
	s.must(s.Store.EachListedMatch(ctx, f.Generation, 0, f.Entered, func(m *store.ListedMatch) { frags = append(frags, byID[m.ID]) }))
	return frags
}

func (s *site) hasAccount(name string) bool {
	s.t.Helper()
	_, err := s.Store.AccountByName(s.t.Context(), name)
	has, err := model.Exists(err)
	s.must(err)
	return has
}

func (s *site) revision() int64 {
	s.t.Helper()
	revision, err := s.Store.CurrentRevision(s.t.Context())
	s.must(err)
	return revision
}

func (s *site) mustEqual(what string, want, got any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// season returns duels on days 1 to 9, whose winners have 20 frags more than the day.
func season() (duels []duel) {
	names := []string{"ann", "bob", "cat"}
	for n := 1; n <= 9; n++ {
		duels = append(duels, duel{day(n), names[n*n%3], 20 + n, names[(n*n+1)%3], n})
	}
	return duels
}

func TestImportsStandInTheirPlaceInTime(t *testing.T) {
	d := season()
	// Where a site's players have the same ids, the same games in the same order give the same ratings.
	prepare := func(s *site) *site {
		for _, name := range []string{"ann", "bob", "cat"} {
			s.Player(name)
		}
		return s
	}
	inOrder := prepare(newSite(t, storetest.SQLite(t)))
	inOrder.bring(d[:8]...)
	inOrder.play(d[8])
	want := inOrder.Figures()

	eachSite(t, func(_ *testing.T, s *site) {
		prepare(s).bring(d[3], d[7], d[0])
		s.bring(d[1], d[6], d[2], d[4], d[5])
		s.play(d[8])
		s.mustEqual("the order", []int{21, 22, 23, 24, 25, 26, 27, 28, 29}, s.listed())
		s.mustEqual("the ratings", want.Standings, s.Figures().Standings)
		s.mustEqual("the totals", want.Totals, s.Figures().Totals)
	})
}

func TestImportsGoBetweenLiveMatches(t *testing.T) {
	d := season()
	eachSite(t, func(t *testing.T, s *site) {
		s.play(d[2])
		s.play(d[5])
		s.bring(d[0], d[4], d[7])
		s.bring(d[1], d[3], d[6])
		s.play(d[8])
		s.mustEqual("the order", []int{21, 22, 23, 24, 25, 26, 27, 28, 29}, s.listed())

		// Each duel starts from the rating that the day before left.
		live := s.Figures()
		byDay := map[int]model.JudgedMatch{}
		for _, m := range live.Matches {
			byDay[m.Players[1].Frags] = m
		}
		bob := s.Player("bob")
		for n := 2; n <= 9; n++ {
			if before, after := byDay[n].Effect.Players.Of(bob), byDay[n-1].Effect.Players.Of(bob); before.Before != after.After {
				t.Errorf("day %d starts from %d, and the day before ended at %d", n, before.Before, after.After)
			}
		}

		f, err := s.Store.Figures(t.Context())
		s.must(err)
		repaired, err := stats.Repair(t.Context(), s.Store, f.Generation, []summary.Key{summary.PairKey(s.Player("ann"), bob)})
		if err != nil || !repaired {
			t.Fatal(repaired, err)
		}
		s.mustEqual("the figures after a repair", live, s.Figures())
		s.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		s.mustEqual("the figures after a rebuild", live, s.Figures())
	})
}

func TestImportsKeepTheirPlaceWithoutPacks(t *testing.T) {
	d := season()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		s := newSite(t, storetest.Open(t, location))
		s.play(d[1])
		s.bring(d[2], d[0])
		s.play(d[3])
		storetest.Exec(t, location, "DELETE FROM match_packs")
		s.mustEqual("the order", []int{21, 22, 23, 24}, s.listed())
	})
}

func TestOneWrongClockMovesAnImportByOnePlace(t *testing.T) {
	d, s := season(), newSite(t, storetest.SQLite(t))
	d[0].at = day(90)
	for _, live := range []duel{d[0], d[1], d[2], d[3], d[5]} {
		s.play(live)
	}
	s.bring(d[4])
	s.mustEqual("the order", []int{21, 22, 23, 25, 24, 26}, s.listed())
}

func TestARepeatChangesNothing(t *testing.T) {
	midnight := day(1).Truncate(24 * time.Hour)
	twins := []duel{{midnight, "ann", 9, "bob", 5}, {midnight, "ann", 9, "bob", 5}, {midnight, "ann", 9, "cat", 5}}
	eachSite(t, func(t *testing.T, s *site) {
		if got := s.bring(twins...); got.Matches != 3 || got.Made != 3 {
			t.Fatalf("got %+v", got)
		}
		again := func(when string) {
			t.Helper()
			before := s.revision()
			if got := s.bring(twins...); got.Matches != 0 || got.Held != 3 || s.revision() != before {
				t.Errorf("%s: %+v, and %d writes", when, got, s.revision()-before)
			}
		}
		again("at once")
		s.must(s.ops.VoidMatch(t.Context(), host, 1))
		_, err := s.ops.AddAccount(t.Context(), host, "Annie", auth.GenerateKey().Public())
		s.must(err)
		_, _, err = s.ops.MergeAccounts(t.Context(), host, "ann", "Annie")
		s.must(err)
		s.must(s.ops.EraseAccount(t.Context(), host, "cat"))
		s.must(s.settle(t.Context()))
		again("after a void, a merge and an erasure")

		got := s.bring(append(twins, twins[0], duel{midnight, "ann", 9, "dan", 5})...)
		s.mustEqual("a longer file", history.Outcome{
			Import: 2, Matches: 2, Held: 3, First: midnight, Last: midnight, Made: 1, Joined: []history.Joined{{InFile: "ann", Account: "Annie"}, {InFile: "bob", Account: "bob"}},
		}, got)
	})
}

func TestLiveMatchesAreNotImportedAgain(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.play(duel{day(1), "ann", 9, "bob", 5})
	for _, c := range []struct {
		duel
		held int
	}{
		{duel{day(1).Add(-time.Minute), "BOB", 5, "ann", 9}, 1},
		{duel{day(1).Truncate(24 * time.Hour), "ann", 9, "bob", 5}, 1},
		{duel{day(2).Truncate(24 * time.Hour), "ann", 9, "bob", 5}, 0},
		{duel{day(1).Add(10 * time.Minute), "ann", 9, "bob", 5}, 0},
		{duel{day(1), "ann", 5, "bob", 9}, 0},
		{duel{day(1), "ann", 9, "cat", 5}, 0},
	} {
		plan, err := history.NewPlan(t.Context(), s.Store, s.request(c.duel))
		if s.must(err); plan.Held != c.held {
			t.Errorf("%+v: %d held", c.duel, plan.Held)
		}
	}
}

func TestAnErasedNameDoesNotComeBack(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		s.Player("ghost")
		s.must(s.ops.EraseAccount(t.Context(), host, "ghost"))
		if got := s.bring(duel{day(1), "ann", 9, "Gh0st", 5}); got.Erased != 1 || got.Made != 1 || s.hasAccount("Gh0st") {
			t.Errorf("got %+v", got)
		}
		if m := s.Figures().Matches[0]; m.Effect.Unrated != model.Rated || m.Players[1].Nick != "" || m.Verdict.Players[0].Result != model.Win {
			t.Errorf("ann's win is %+v, %+v", m, m.Players)
		}
	})
}

func TestNamesThatLookAlikeAreRefused(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.Player("Bolt")
	before := s.revision()
	_, err := s.ops.ImportMatches(t.Context(), host, s.request(duel{day(1), "B0lt", 9, "Solo", 5}, duel{day(2), "S0lo", 9, "ann", 5}))
	testenv.MustHold(t, fmt.Sprint(err), "line 2, column player: B0lt is too like the account Bolt", "line 4, column player: S0lo is too like Solo on line 3")
	s.mustEqual("the revision", before, s.revision())
}

func TestTakingAnImportBack(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		s.play(duel{day(5), "ann", 9, "bob", 5})
		before := s.Figures()
		file := []duel{{day(1), "ann", 3, "cat", 11}, {day(2), "dan", 12, "eve", 1}}
		first, second := s.bring(file...), s.bring(duel{day(3), "dan", 13, "bob", 2})
		_, err := s.ops.AddAccount(t.Context(), host, "eve", auth.GenerateKey().Public())
		s.must(err)

		s.takeBack(first.Import)
		s.mustEqual("the matches", []int{13, 9}, s.listed())
		s.mustEqual("cat, dan and eve", []bool{false, true, true}, []bool{s.hasAccount("cat"), s.hasAccount("dan"), s.hasAccount("eve")})
		s.takeBack(second.Import)
		s.mustEqual("the figures", before, s.Figures())
		if rows := len(storetest.Matches(t, s.Store)); rows != 1 || s.hasAccount("dan") {
			t.Errorf("%d matches are left", rows)
		}
		if _, err := s.ops.TakeBackImport(t.Context(), host, first.Import); model.CodeOf(err) != model.NotFound {
			t.Errorf("taken back twice: %v", err)
		}
		if again := s.bring(file...); again.Matches != 2 || again.Made != 2 {
			t.Errorf("imported anew: %+v", again)
		}
	})
}

func TestAMapGoesWithItsImport(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	pages := league.New(s.Store, account.NewDirectory(s.Store, slog.New(slog.DiscardHandler)))
	brought := s.bring(duel{day(1), "ann", 9, "bob", 5})
	_, err := pages.Map(t.Context(), "ot")
	s.must(err)
	s.takeBack(brought.Import)
	for _, name := range []string{"ot", "OT"} {
		if page, err := pages.Map(t.Context(), name); model.CodeOf(err) != model.NotFound {
			t.Errorf("%s: %+v, %v", name, page, err)
		}
	}
}
