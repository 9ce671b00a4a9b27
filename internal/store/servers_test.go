package store_test

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func serverAt(port int) netip.AddrPort {
	return netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), uint16(port))
}

func serverTime(ms int64) time.Time { return time.UnixMilli(1_800_000_000_000 + ms) }

func mergeServers(t *testing.T, st *store.Store, facts ...model.Server) (changes []store.ServerChange) {
	t.Helper()
	err := st.Write(t.Context(), func(tx *store.Tx) (err error) {
		changes, err = tx.MergeServers(t.Context(), facts...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func TestServerKeepsEveryFact(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		want := model.Server{
			ID: 1, Addr: serverAt(28785), Name: "Жук <b>", Ranked: true,
			RegisteredAt: serverTime(1), AddedAt: serverTime(2), LostAt: serverTime(3), SeenAt: serverTime(4),
			AuthAt: serverTime(5), ReportAt: serverTime(6), LiveAt: serverTime(7),
			Live: &model.Scoreboard{Description: "\f3Жук <b>", Players: []model.BoardPlayer{{Nick: "pix", Frags: -1}}},
			Canary: model.Canary{
				VisitAt: serverTime(8), DomainMark: -9, EmptyMark: 1 << 62, Verdict: model.VerdictPassed,
				VerdictAt: serverTime(10), Obstacle: "it is full", ObstacleAt: serverTime(11),
			},
		}
		if c := mergeServers(t, st, want)[0]; c.Before.ID != 0 || c.After.ID != 1 {
			t.Errorf("a new server went from id %d to %d, want 0 to 1", c.Before.ID, c.After.ID)
		}
		// Another node knows one newer fact and one older.
		mergeServers(t, st, model.Server{Addr: want.Addr, AuthAt: serverTime(20), Name: "old", LiveAt: serverTime(1)})
		want.AuthAt = serverTime(20)

		got, err := st.ServerByAddr(t.Context(), want.Addr)
		want.Revision = got.Revision
		if diff := cmp.Diff(want, got, cmpopts.EquateComparable(netip.AddrPort{})); err != nil || diff != "" {
			t.Errorf("read back with error %v and difference:\n%s", err, diff)
		}
		if _, err := st.Server(t.Context(), 2); model.CodeOf(err) != model.NotFound {
			t.Errorf("an unknown id gave %v", err)
		}
	})
}

func TestServersSinceFollowsChanges(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		many := make([]model.Server, 100)
		for i := range many {
			many[i].Addr = serverAt(1000 + i)
		}
		mergeServers(t, st, many...)
		all, revision, err := st.ServersSince(t.Context(), 0)
		if err != nil || len(all) != len(many) {
			t.Fatalf("got %d servers and %v, want %d", len(all), err, len(many))
		}
		mergeServers(t, st, model.Server{Addr: serverAt(1070), SeenAt: serverTime(1)})
		changed, _, err := st.ServersSince(t.Context(), revision)
		if err != nil || len(changed) != 1 || changed[0].ID != 71 || changed[0].Name != "192.0.2.1:1070" {
			t.Errorf("got %+v and %v, want only server 71, named by its address", changed, err)
		}
		if some, err := st.ServersByID(t.Context(), []int64{5, 500, 2}); err != nil || len(some) != 2 || some[0].ID != 2 {
			t.Errorf("got %+v and %v, want servers 2 and 5", some, err)
		}
	})
}

func TestAdminsUnrankOutlastsTrust(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		trusted := model.Server{Addr: serverAt(28785), Ranked: true}
		s := mergeServers(t, st, trusted)[0].After
		if !s.Ranked {
			t.Fatal("a trusted server is not ranked")
		}
		if err := st.Write(t.Context(), func(tx *store.Tx) error { return tx.SetServerRanked(t.Context(), s.ID, false, time.Time{}) }); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if mergeServers(t, st, trusted)[0].After.Ranked {
				t.Error("trust ranked a server that an admin had unranked")
			}
		}
	})
}

func TestMastersThatStopBeatingAreForgotten(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		for _, step := range []struct {
			name   string
			second int64
			want   []string
		}{{"b", 0, []string{"b"}}, {"a", 5, []string{"a", "b"}}, {"a", 11, []string{"a"}}} {
			now := serverTime(step.second * 1000)
			var got []string
			err := st.Write(t.Context(), func(tx *store.Tx) (err error) {
				got, err = tx.BeatMaster(t.Context(), step.name, now, now.Add(-10*time.Second))
				return err
			})
			if err != nil || !slices.Equal(got, step.want) {
				t.Errorf("at second %d: got %v and %v, want %v", step.second, got, err, step.want)
			}
		}
	})
}
