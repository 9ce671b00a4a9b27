package history_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// twoSteps returns more duels than one transaction writes.
func twoSteps() []duel {
	duels := make([]duel, 2600)
	for i := range duels {
		duels[i] = duel{day(1).Add(time.Duration(i) * time.Minute), "ann", 9, "cat", 5}
	}
	return duels
}

// mustHaveOnly checks that nothing is left of a file of twoSteps.
func (s *site) mustHaveOnly(liveMatches int) {
	s.t.Helper()
	s.must(s.settle(s.t.Context()))
	imports, err := s.Store.Imports(s.t.Context())
	if stored := len(storetest.Matches(s.t, s.Store)); err != nil || len(imports) > 0 || stored != liveMatches {
		s.t.Errorf("%d matches and the imports %+v are left: %v", stored, imports, err)
	}
}

func TestReportsGoOnWhileAnImportShowsNothing(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		request, steps := s.request(twoSteps()...), 0
		request.Progress = func(int64, int64) {
			steps++
			s.play(duel{day(100), "ann", 20 + steps, "bob", 5})
			if got := s.Totals("ann").Matches; got != int64(steps) || len(s.Figures().Matches) != steps || s.hasAccount("cat") {
				t.Errorf("after step %d, ann has %d matches", steps, got)
			}
		}
		s.Player("ann")
		_, err := s.ops.ImportMatches(t.Context(), host, request)
		s.must(errors.Join(err, s.settle(t.Context())))
		if listed := s.listed(); steps != 2 || len(listed) != 2602 || listed[2599] != 9 || listed[2601] != 22 {
			t.Errorf("%d steps gave %d matches", steps, len(listed))
		}
	})
}

func TestAnInterruptedImportLeavesNothing(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		ctx, interrupt := context.WithCancel(t.Context())
		request := s.request(twoSteps()...)
		request.Progress = func(int64, int64) { interrupt() }
		if _, err := s.ops.ImportMatches(ctx, host, request); err == nil || s.hasAccount("cat") {
			t.Errorf("the import went through: %v", err)
		}
		s.mustHaveOnly(0)
	})
}

func TestAKilledImportIsRemovedOnceItsLeaseIsOver(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		_, err := history.Write(t.Context(), s.Store, s.request(season()...), s.Now)
		s.must(err)
		s.play(duel{day(100), "ann", 9, "bob", 5})
		s.must(s.ops.Recompute(t.Context(), host))
		s.must(s.settle(t.Context()))
		s.mustEqual("the matches after a rebuild", []int{9}, s.listed())
		s.SetTime(day(100).Add(time.Minute))
		s.mustHaveOnly(1)
	})
}

func TestOnlyALivingImportHoldsUpATakeBack(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	first := s.bring(season()[0])
	_, err := history.Write(t.Context(), s.Store, s.request(season()...), s.Now)
	s.must(err)
	_, err = s.ops.TakeBackImport(t.Context(), host, first.Import)
	testenv.MustHold(t, fmt.Sprint(err), "under way")
	s.SetTime(day(100).Add(time.Minute))
	s.takeBack(first.Import)
	s.mustHaveOnly(0)
}

func TestANameThatIsRegisteredMeanwhileGetsNoMatches(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	request := s.request(season()...)
	request.Progress = func(int64, int64) {
		_, err := s.ops.AddAccount(t.Context(), host, "Cat", auth.GenerateKey().Public())
		s.must(err)
	}
	_, err := s.ops.ImportMatches(t.Context(), host, request)
	testenv.MustHold(t, fmt.Sprint(model.CodeOf(err), err), "conflict", "cat was registered while the import ran")
	s.mustHaveOnly(0)
}

func TestTwoImportsAtOnceStoreEachMatchOnce(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		var both sync.WaitGroup
		for _, request := range []history.Request{s.request(season()[:6]...), s.request(season()[3:]...)} {
			both.Go(func() {
				if _, err := s.ops.ImportMatches(t.Context(), host, request); err != nil {
					t.Error(err)
				}
			})
		}
		both.Wait()
		s.must(s.settle(t.Context()))
		s.mustEqual("the matches", []int{21, 22, 23, 24, 25, 26, 27, 28, 29}, s.listed())
	})
}
