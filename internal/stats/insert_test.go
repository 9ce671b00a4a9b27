package stats_test

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
)

func TestARecordIsStoredOnceWhenItsServerChangesNumber(t *testing.T) {
	const kept, other = statstest.Ranked, statstest.Unranked
	for name, change := range map[string]func(*testing.T, *store.Tx) error{
		"joined":       func(t *testing.T, tx *store.Tx) error { return tx.JoinServers(t.Context(), kept, other) },
		"key replaced": func(t *testing.T, tx *store.Tx) error { return tx.PassServerKey(t.Context(), kept, other, noon) },
	} {
		t.Run(name, func(t *testing.T) {
			eachWorld(t, func(t *testing.T, w *statstest.World) {
				rec := duelRecord(w, 9, 5)
				send := func(serverID int64) {
					if m, err := w.Stats.AddRecord(t.Context(), serverID, noon, rec); err != nil || m.ID != 1 {
						t.Errorf("from server %d it is match %+v, %v", serverID, m.Match, err)
					}
				}
				send(other)
				w.Write(func(tx *store.Tx) error { return change(t, tx) })
				send(other) // on a link that has not heard of it yet
				send(kept)
			})
		})
	}
}
