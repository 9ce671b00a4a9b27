package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func TestRankAsksForARebuildOnlyIfAStoredMatchChangesItsWorth(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		st := storetest.Open(t, location)
		w, played := statstest.New(t, st), time.Now().Add(-time.Hour).Truncate(time.Second)
		w.SetTime(played)
		w.Record(w.Duel("a", 5, "b", 3))
		for i, step := range []struct {
			ranked          bool
			from            time.Time
			counts, rebuild bool
		}{
			{true, time.Time{}, true, false},
			{false, played.Add(time.Second), true, false},
			{true, played.Add(time.Minute), true, false},
			{false, played.Add(time.Millisecond), false, true}, // Matches are dated to the second.
			{false, time.Time{}, false, false},
			{true, played.Add(time.Second), false, false},
			{true, played, true, true},
			{false, time.Time{}, false, true},
		} {
			before := rebuildsAsked(t, st)
			w.Write(func(tx *store.Tx) error {
				return tx.SetServerRanked(t.Context(), statstest.Ranked, step.ranked, step.from)
			})
			ranks, err := st.ServerRanks(t.Context(), []int64{statstest.Ranked})
			s, serverErr := st.Server(t.Context(), statstest.Ranked)
			if err := errors.Join(err, serverErr); err != nil {
				t.Fatal(err)
			}
			if rebuild := rebuildsAsked(t, st) != before; ranks[s.ID].Cover(played) != step.counts || rebuild != step.rebuild || s.Ranked != step.ranked {
				t.Errorf("step %d left %v, ranked now: %v, rebuild: %v", i, ranks, s.Ranked, rebuild)
			}
		}
	})
}

func TestRanksOfSchema4CoverAllTimeOrNone(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		if err := store.RestoreAsItWas(t.Context(), location, bytes.NewReader(mustRead(t, "testdata/schema4.backup"))); err != nil {
			t.Fatal(err)
		}
		storetest.Exec(t, location,
			"UPDATE servers SET ranked = id % 2, ranked_by_admin = id > 2")
		st := storetest.Open(t, location)
		ranks, err := st.ServerRanks(t.Context(), []int64{1, 2, 3, 4})
		if diff := cmp.Diff(map[int64]model.Ranks{1: {{}}, 3: {{}}}, ranks); err != nil || diff != "" {
			t.Errorf("error %v, and difference:\n%s", err, diff)
		}

		// Under the other settings, only those that no admin has decided on change.
		for id, want := range map[int64]bool{1: false, 2: true, 3: true, 4: false} {
			s, err := st.Server(t.Context(), id)
			if err != nil {
				t.Fatal(err)
			}
			claim := model.ServerClaim{Addr: s.Addr, Trusted: !s.Ranked, SettingsSince: time.Now(), At: time.Now()}
			if got := claimServer(t, st, claim); got.ID != id || got.Ranked != want {
				t.Errorf("server %d became %+v", id, got)
			}
		}
	})
}

func claimServer(t *testing.T, st *store.Store, claim model.ServerClaim) model.Server {
	t.Helper()
	var ids []int64
	mustWrite(t, st, func(tx *store.Tx) (err error) {
		ids, _, err = tx.ClaimServers(t.Context(), claim)
		return err
	})
	s, err := st.Server(t.Context(), ids[0])
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestServerWithoutAKeyRetiresAndItsAddressIsFree(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		seen := time.Now().Add(-model.RetireAfter - time.Hour)
		for port := range 3 {
			mergeServers(t, st, model.Server{Addr: serverAt(1 + port), Ranked: true, SeenAt: seen, LostAt: seen.Add(time.Minute)})
		}
		// No master has been running to find this one silent.
		mergeServers(t, st, model.Server{Addr: serverAt(4), Ranked: true, SeenAt: seen})

		registered := claimServer(t, st, model.ServerClaim{Addr: serverAt(1), At: time.Now()})
		added := mergeServers(t, st, model.Server{Addr: serverAt(2), AddedAt: time.Now()})[0].After
		var retired []store.ServerChange
		mustWrite(t, st, func(tx *store.Tx) (err error) {
			retired, err = tx.RetireServers(t.Context(), time.Now())
			return err
		})
		if registered.ID != 5 || registered.Ranked || added.ID != 6 || added.Ranked || len(retired) != 1 || retired[0].After.ID != 3 || retired[0].After.Ranked {
			t.Errorf("registered %+v\nadded %+v\nretired %+v", registered, added, retired)
		}
	})
}

func TestLobbyOrAddedServerDoesNotBecomeTheKeyedServerThatWasThere(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		for i, facts := range []model.Server{{Addr: serverAt(1), Lobby: true, SeenAt: serverTime(9)}, {Addr: serverAt(2), AddedAt: serverTime(9)}} {
			old := claimServer(t, st, model.ServerClaim{Addr: facts.Addr, Key: model.NewServerKey(fmt.Sprint(i)), Trusted: true, At: serverTime(1)})
			mergeServers(t, st, model.Server{Addr: facts.Addr, LostAt: serverTime(2)})
			if next := mergeServers(t, st, facts)[0].After; next.ID == old.ID || next.Ranked {
				t.Errorf("%+v became %+v", facts, next)
			}
		}
	})
}

func TestAllMastersGetTheSameTicketSecret(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		var secrets [4]string
		var asking sync.WaitGroup
		for i := range secrets {
			st := storetest.Open(t, location)
			asking.Go(func() {
				secret, err := st.TicketSecret(t.Context())
				if secrets[i] = string(secret); err != nil {
					t.Error(err)
				}
			})
		}
		asking.Wait()
		other, err := storetest.SQLite(t).TicketSecret(t.Context())
		if err != nil || len(slices.Compact(secrets[:])) != 1 || len(secrets[0]) < 26 || secrets[0] == string(other) {
			t.Errorf("got %q, and from another database %q and %v", secrets, other, err)
		}
	})
}

func rebuildsAsked(t *testing.T, st *store.Store) int64 {
	t.Helper()
	figures, err := st.Figures(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return figures.Requests
}
