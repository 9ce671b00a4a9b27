package registry

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

var (
	away = netip.MustParseAddrPort("198.51.100.7:10000")

	ownKey, otherKey = model.NewServerKey("own"), model.NewServerKey("other")
)

// join registers addr on a new link with a key, or with none. A neighbour's link gets no name from the canary.
func (w *world) join(r *Registry, addr netip.AddrPort, key model.ServerKey, neighbour bool) *Link {
	w.t.Helper()
	l, err := w.tryJoin(r, addr, key, neighbour)
	if err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(nameWait + 2*time.Second)
	return l
}

func (w *world) tryJoin(r *Registry, addr netip.AddrPort, key model.ServerKey, neighbour bool) (*Link, error) {
	w.t.Helper()
	l := r.Open(addr.Addr())
	if key != "" {
		if err := l.UseKey(key, l.Close); err != nil {
			w.t.Fatal(err)
		}
	}
	if !neighbour {
		w.with(func() { w.link = l })
	}
	return l, regserv(w.t, l, addr.Port())
}

func (w *world) write(change func(context.Context, *store.Tx) error) {
	w.t.Helper()
	if err := w.store.Write(w.t.Context(), func(tx *store.Tx) error { return change(w.t.Context(), tx) }); err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(2 * followEvery)
}

// rankFirst has an admin rank server 1.
func (w *world) rankFirst() {
	w.t.Helper()
	w.write(func(ctx context.Context, tx *store.Tx) error { return tx.SetServerRanked(ctx, 1, true, time.Time{}) })
}

func (w *world) server(id int64) model.Server {
	w.t.Helper()
	s, err := w.store.Server(w.t.Context(), id)
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}

// speaksFor checks the server that a link's reports would go to.
func (w *world) speaksFor(l *Link, id int64, ranked bool) Reporter {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
	defer cancel()
	got, err := l.Reporting(ctx, time.Now())
	if err != nil || got.ID != id || got.Ranked != ranked {
		w.t.Fatalf("the link speaks for %+v with error %v, want server %d and ranked %v", got, err, id, ranked)
	}
	return got
}

// listsOnly checks that the server is at addr, and that no other address is in the list.
func (w *world) listsOnly(r *Registry, id int64, addr netip.AddrPort) {
	w.t.Helper()
	s := w.server(id)
	if want := fmt.Sprintf("addserver %s %d\n\x00", addr.Addr(), addr.Port()); list(r) != want || s.Addr != addr || !s.Listed() {
		w.t.Fatalf("the list is %q, and server %d is %v at %v; want it alone, at %v", list(r), id, s.State(), s.Addr, addr)
	}
}

func named(board *model.Scoreboard, name string) *model.Scoreboard {
	board.Description = name
	return board
}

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
		for range visitRate.Burst { // So that the next visit has to wait.
			w.join(r, home, "", false).Close()
		}
		w.rankFirst()
		l := w.join(r, home, ownKey, false)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if got, err := l.Reporting(ctx, time.Now()); model.CodeOf(err) != model.Unavailable {
			t.Errorf("before the visit the link speaks for %+v, with error %v", got, err)
		}
		time.Sleep(visitRate.Every)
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

func TestRankWithoutAKeyEndsAfterThirtyDaysOfSilence(t *testing.T) {
	for name, tt := range map[string]struct {
		key     model.ServerKey
		silence time.Duration
		id      int64
	}{
		"29 days": {"", 29 * 24 * time.Hour, 1}, "31 days": {"", 31 * 24 * time.Hour, 2}, "with a key": {ownKey, 365 * 24 * time.Hour, 1},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, w *world) {
				r, stop := w.start("a")
				w.join(r, home, tt.key, false).Close()
				w.rankFirst()
				played := time.Now()
				w.show(nil)
				w.after(2*lostAfter, model.ServerOffline, 1)
				stop()
				time.Sleep(tt.silence)

				r, _ = w.start("a")
				time.Sleep(time.Second)
				ranks, err := w.store.ServerRanks(t.Context(), []int64{1})
				if kept := tt.id == 1; err != nil || w.server(1).Ranked != kept || ranks[1].Cover(time.Now()) != kept || !ranks[1].Cover(played) {
					t.Errorf("its ranks are %v, with error %v", ranks, err)
				}
				w.show(mastertest.Open())
				w.speaksFor(w.join(r, home, tt.key, false), tt.id, tt.id == 1)
			})
		})
	}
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

func TestOnlyTheNodeWithTheLinkDecidesOnTrust(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		trust := func(cfg *Config) { cfg.Trust = limit.Trust{netip.PrefixFrom(home.Addr(), 32)} }
		trusting, _ := w.start("a", trust)
		strict, _ := w.start("b")
		beforeItRegistered := time.Now().Add(-time.Hour)
		l := w.join(trusting, home, ownKey, false)
		time.Sleep(time.Minute)
		w.speaksFor(l, 1, true)

		whileTrusted := time.Now()
		time.Sleep(time.Minute)
		l.Close()
		time.Sleep(time.Minute)
		l = w.join(strict, home, ownKey, false)
		time.Sleep(time.Minute)
		w.speaksFor(l, 1, false)

		whileNot := time.Now()
		time.Sleep(time.Minute)
		l.Close()
		time.Sleep(time.Minute)
		w.speaksFor(w.join(trusting, home, ownKey, false), 1, true)

		ranks, err := w.store.ServerRanks(t.Context(), []int64{1})
		if r := ranks[1]; err != nil || !r.Cover(beforeItRegistered) || !r.Cover(whileTrusted) || r.Cover(whileNot) || !r.Cover(time.Now()) {
			t.Errorf("the ranks are %v, with error %v", r, err)
		}
	})
}

func TestEditsAndRemovalsInSQLAreFollowed(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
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
