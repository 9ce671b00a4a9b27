package stats_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// listed returns the matches up to an id, as a portal that starts reads them.
func listed(t *testing.T, w *statstest.World, upTo int64) (matches []store.ListedMatch) {
	t.Helper()
	err := w.Store.EachListedMatch(t.Context(), state(t, w).Generation, 0, upTo, func(m *store.ListedMatch) {
		kept := *m
		kept.Players = slices.Clone(m.Players)
		matches = append(matches, kept)
	})
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func TestPacksHoldWhatTheRowsDo(t *testing.T) {
	// A rebuild packs the first games. The later ones fill one pack as they come, and some are left over.
	const rebuilt, games = 200, 200 + store.PackSize + 50
	eachWorldAt(t, func(t *testing.T, w *statstest.World, location string) {
		w.Clan("Even", statstest.OddName(0), statstest.OddName(2))
		w.Clan("Odd", statstest.OddName(1), statstest.OddName(3))
		random := rand.New(rand.NewPCG(5, 6))
		play := func(games int) {
			var reports errgroup.Group
			reports.SetLimit(200)
			for range games {
				report := w.OddGame(random)
				reports.Go(func() error {
					_, err := w.Stats.Record(t.Context(), report)
					return err
				})
			}
			if err := reports.Wait(); err != nil {
				t.Fatal(err)
			}
		}
		play(rebuilt)
		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), 7) })
		play(games - rebuilt)
		w.Write(func(*store.Tx) error { return nil })
		const ends = "SELECT GROUP_CONCAT(up_to ORDER BY number) FROM match_packs WHERE generation = (SELECT generation FROM figures)"
		var got string
		if err := storetest.SQL(t, location).QueryRow(ends).Scan(&got); err != nil || got != "200,2200" {
			t.Fatalf("the packs end at %q: %v", got, err)
		}

		want := listed(t, w, games)
		if len(want) != games || !want[6].Void {
			t.Fatalf("%d matches are listed", len(want))
		}
		if diff := cmp.Diff(want[:rebuilt+5], listed(t, w, rebuilt+5)); diff != "" {
			t.Errorf("up to the middle of a pack:\n%s", diff)
		}
		for _, damage := range []string{
			"UPDATE match_packs SET body = SUBSTR(body, 2) WHERE number = 2",
			"DELETE FROM match_packs WHERE number = 1",
			"DELETE FROM match_packs",
		} {
			storetest.Exec(t, location, damage)
			if diff := cmp.Diff(want, listed(t, w, games)); diff != "" {
				t.Errorf("after %s:\n%s", damage, diff)
			}
		}
	})
}
