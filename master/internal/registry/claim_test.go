package registry

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func TestKeyTakesItsRankAlongAndLeavesNothingAtTheOldAddress(t *testing.T) {
	for name, strangersKey := range map[string]model.ServerKey{"with a key": otherKey, "without a key": ""} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, w *world) {
				a, _ := w.start("a")
				b, _ := w.start("b")
				first := w.join(a, home, ownKey, false)
				w.rankFirst()
				first.Close()

				// The stranger answers polls before it registers.
				w.show(named(mastertest.Open(), "stranger"))
				time.Sleep(time.Minute)
				w.speaksFor(w.join(b, home, strangersKey, false), 2, false)
				w.listsOnly(a, 2, home)
				if s := w.server(1); s.Name != "test server" || s.Online() || s.Tenure != model.Displaced || !s.Ranked {
					t.Errorf("the first server is now %+v", s)
				}

				w.show(named(mastertest.Open(), "moved"))
				w.speaksFor(w.join(b, away, ownKey, false), 1, true)
				if s := w.server(1); s.Name != "moved" || s.Addr != away || !s.Listed() || !w.server(2).Listed() {
					t.Errorf("after its move it is %+v", s)
				}
			})
		})
	}
}

func TestOldAddressLeavesEveryNodesListAtOnce(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		a, _ := w.start("a")
		b, _ := w.start("b")
		w.join(a, home, ownKey, false).Close()
		w.join(a, away, ownKey, false)
		w.listsOnly(a, 1, away)
		w.listsOnly(b, 1, away)
	})
}

func TestWhatAnswersAtAnAbandonedAddressIsNotTheServer(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, home, ownKey, false).Close()
		w.after(lostAfter+time.Minute, model.ServerOffline, 1)
		if polls := w.pollsIn(time.Minute)[home]; polls != 0 {
			t.Errorf("it got %d more polls", polls)
		}
		w.join(r, home, ownKey, false)
		w.listsOnly(r, 1, home)
	})
}

func TestFirstKeyKeepsTheHistoryOnlyIfTheCanaryConfirmsIt(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		a, _ := w.start("a")
		b, _ := w.start("b")
		keyless := w.join(a, home, "", false)
		w.rankFirst()
		w.show(playing(300, 1, 2)) // The canary comes to a busy server too.

		neighbour := w.join(b, home, otherKey, true)
		w.speaksFor(neighbour, 2, false)
		w.speaksFor(keyless, 1, true)
		w.listsOnly(b, 1, home)

		keyless.Close()
		w.speaksFor(w.join(a, home, ownKey, false), 1, true)
		w.speaksFor(neighbour, 2, false)
		w.listsOnly(b, 1, home)
		if !w.speaksFor(w.join(b, home, "", true), 3, false).Neighbour {
			t.Error("a link without the key may use the server's scoreboard")
		}
		w.listsOnly(a, 1, home)
	})
}

func TestRecordsWaitWhileAFirstKeyIsUnconfirmed(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, home, "", false).Close()
		w.with(func() { w.joinTakes = 8 * time.Second })
		w.rankFirst()
		l := w.join(r, home, ownKey, false)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if got, err := l.Reporting(ctx, time.Now()); model.CodeOf(err) != model.Unavailable {
			t.Errorf("before the visit the link speaks for %+v, with error %v", got, err)
		}
		time.Sleep(5 * time.Second)
		w.speaksFor(l, 1, true)
	})
}

func TestFirstKeyBehindAPasswordGetsItsHistoryOnceTheCanaryGetsIn(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, home, "", false).Close()
		w.rankFirst()
		w.show(mastertest.Locked())
		l := w.join(r, home, ownKey, false)
		w.speaksFor(l, 2, false)

		w.show(mastertest.Open())
		time.Sleep(2 * time.Minute)
		w.speaksFor(l, 1, true)
		w.listsOnly(r, 1, home)
		if s := w.server(2); s.Tenure != model.Retired {
			t.Errorf("the stand-in is %+v", s)
		}
	})
}

func TestKnownKeyDoesNotInheritFromAServerWithoutOne(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, home, "", false).Close()
		w.rankFirst()
		w.join(r, away, otherKey, false).Close()
		w.speaksFor(w.join(r, home, otherKey, false), 2, false)
		w.listsOnly(r, 2, home)
	})
}

func TestNeighbourCannotKeepAServerOffItsAddress(t *testing.T) {
	for name, board := range map[string]*model.Scoreboard{"open": mastertest.Open(), "with a password": mastertest.Locked()} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, w *world) {
				a, _ := w.start("a")
				b, _ := w.start("b")
				w.show(board)
				own := w.join(a, home, ownKey, false)
				own.LoggedIn(time.Now())
				w.rankFirst()
				w.speaksFor(w.join(b, home, otherKey, true), 2, false)
				w.listsOnly(b, 1, home)

				own.Close() // The neighbour is there all through a restart.
				time.Sleep(10 * time.Second)
				w.speaksFor(w.join(a, home, ownKey, false), 1, true)
				w.listsOnly(b, 1, home)

				time.Sleep(time.Minute)
				revision := w.server(2).Revision
				if time.Sleep(time.Minute); w.server(2).Revision != revision {
					t.Error("the neighbour's claim is written again and again")
				}
			})
		})
	}
}

// A stock server stays without a link for up to an hour after a master's restart.
func TestUnprovedKeyWaitsForAServerWithoutOneToRegisterAgain(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, stop := w.start("a")
		w.show(mastertest.Locked())
		own := w.join(r, home, "", false)
		own.LoggedIn(time.Now())
		own.Close()
		w.join(r, home, otherKey, true).Close()
		time.Sleep(2 * lostAfter)
		w.listsOnly(r, 1, home)

		stop()
		time.Sleep(3 * time.Hour)
		r, _ = w.start("a")
		w.speaksFor(w.join(r, home, otherKey, false), 2, false)
		w.listsOnly(r, 2, home)
	})
}

func TestCopyOfARunningServerWaitsForItToStop(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		a, _ := w.start("a")
		b, _ := w.start("b")
		original := w.join(a, home, ownKey, false)
		for _, r := range []*Registry{a, b} {
			if _, err := w.tryJoin(r, away, ownKey, true); model.CodeOf(err) != model.Conflict {
				t.Errorf("the copy got %v", err)
			}
		}
		w.listsOnly(a, 1, home)

		// The machine is gone, and its link has not been seen to close.
		w.with(func() { w.silent = home })
		w.speaksFor(w.join(b, away, ownKey, false), 1, false)
		w.listsOnly(a, 1, away)
		if synctest.Wait(); original.Registered() {
			t.Error("the old link still speaks for the server")
		}
	})
}

func TestLinksOfAStoppedNodeHoldNoKey(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		a, stopA := w.start("a")
		b, _ := w.start("b")
		w.join(a, home, ownKey, false)
		stopA()
		time.Sleep(beatLife + 2*beatEvery)
		w.speaksFor(w.join(b, away, ownKey, false), 1, false)
	})
}

func TestNewKeysOfAnAddressAreLimited(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.show(mastertest.Locked())
		try := func(n int) error {
			l, err := w.tryJoin(r, home, model.NewServerKey(fmt.Sprint(n)), true)
			l.Close()
			return err
		}
		for n := range newKeyRate.Burst {
			if err := try(n); err != nil {
				t.Fatal(err)
			}
		}
		if fresh, known := try(-1), try(0); model.CodeOf(fresh) != model.Limited || known != nil {
			t.Errorf("one more key got %v, and a known one %v", fresh, known)
		}
	})
}

func TestEditsAndRemovalsInSQLAreFollowed(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, away, "", false).Close()
		l := w.join(r, home, ownKey, false)

		w.exec("DELETE FROM servers WHERE id = 1")
		time.Sleep(auditEvery + time.Second)
		w.listsOnly(r, 2, home)

		w.exec("UPDATE servers SET key_hash = ? WHERE id = 2", string(otherKey))
		time.Sleep(auditEvery + 10*time.Second)
		w.speaksFor(l, 3, false)

		w.exec("DELETE FROM servers")
		time.Sleep(auditEvery + 10*time.Second)
		w.speaksFor(l, 4, false)
		w.listsOnly(r, 4, home)
	})
}

func TestServersThatRegisterWhileTheDatabaseIsAwayAreStoredLater(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.exec("ALTER TABLE revision RENAME TO away")
		w.join(r, away, ownKey, false).Close()
		l := w.join(r, home, ownKey, false)
		if got := list(r); !strings.Contains(got, "192.0.2.1 28785") {
			t.Errorf("the list is %q", got)
		}

		w.exec("ALTER TABLE away RENAME TO revision")
		time.Sleep(2 * saveEvery)
		w.speaksFor(l, 1, false)
		w.listsOnly(r, 1, home)
		if servers, err := w.store.Servers(t.Context()); len(servers) != 1 {
			t.Errorf("there are %d servers, with error %v", len(servers), err)
		}
	})
}
