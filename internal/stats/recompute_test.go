package stats_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

const seasonPlayers = 8

// season returns the same mix of duels, team games and clan matches on both servers for any world.
func season(w *statstest.World, games int) []model.Report {
	w.Clan("A", "p0", "p1", "p2")
	w.Clan("B", "p3", "p4", "p5")
	random := rand.New(rand.NewPCG(7, 7))
	reports := make([]model.Report, games)
	for i := range reports {
		var p []string
		for _, n := range random.Perm(seasonPlayers) {
			p = append(p, fmt.Sprint("p", n))
		}
		switch random.IntN(4) {
		case 0:
			reports[i] = w.TeamGame(p[:3], p[3:6])
		case 1:
			reports[i] = w.TeamGame([]string{"p0", "p1"}, []string{"p3", "p4"})
		default:
			reports[i] = w.Duel(p[0], random.IntN(5), p[1], random.IntN(5))
		}
		reports[i].ServerID = 1 + random.Int64N(2)
	}
	return reports
}

// everySheet returns the sheets of everything that a season can have.
func everySheet(w *statstest.World, games int64) model.Sheets {
	var keys []model.SheetKey
	for id := int64(1); id <= games; id++ {
		for kind := range model.MatchRuling + 1 {
			keys = append(keys, kind.Of(id))
		}
		for other := range int64(seasonPlayers) {
			keys = append(keys, model.PairKey(id, other+1), model.VolumeKey(model.ClanVolume, id, other))
		}
	}
	return w.Sheets(keys...)
}

// timeless lets two worlds that were played moments apart be compared.
var timeless = cmp.FilterPath(func(path cmp.Path) bool {
	switch path.Last().String() {
	case ".LastPlayed", ".At", ".Hours":
		return true
	}
	return false
}, cmp.Ignore())

func TestRecomputationEqualsAFreshDatabase(t *testing.T) {
	const games = 400 // enough for each clan to fill a volume
	rank := func(w *statstest.World) {
		w.Write(func(tx *store.Tx) error {
			return tx.SetServerRanked(t.Context(), statstest.Unranked, true, time.Time{})
		})
	}
	fresh := statstest.New(t, storetest.SQLite(t))
	rank(fresh)
	for _, report := range season(fresh, games) {
		fresh.Record(report)
	}
	want := everySheet(fresh, games)

	eachWorld(t, func(t *testing.T, w *statstest.World) {
		reports := season(w, games)
		for _, report := range reports[:games/2] {
			w.Record(report)
		}
		// The other half arrives while the server is ranked, unranked and ranked again.
		played := make(chan error)
		go func() {
			var err error
			for _, report := range reports[games/2:] {
				_, failure := w.Stats.Record(t.Context(), report)
				err = errors.Join(err, failure)
			}
			played <- err
		}()
		rank(w)
		w.Write(func(tx *store.Tx) error {
			return tx.SetServerRanked(t.Context(), statstest.Unranked, false, time.Time{})
		})
		if cmp.Equal(want, everySheet(w, games), timeless) {
			t.Error("unranking changed nothing")
		}
		rank(w)
		if err := <-played; err != nil {
			t.Fatal(err)
		}
		if all := history(t, w); model.DayOf(all[games-1].EndedAt) != model.DayOf(history(t, fresh)[0].EndedAt) {
			t.Skip("midnight fell between the two seasons")
		}
		if diff := cmp.Diff(want, everySheet(w, games), timeless); diff != "" {
			t.Error(diff)
		}
	})
}

func TestVoidMatchLeavesNoTrace(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.Record(w.Duel("pix", 9, "miu", 5))
		before := cardOf(w, "pix")
		id := w.Record(w.Duel("pix", 0, "miu", 50))
		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), id) })
		if diff := cmp.Diff(before, cardOf(w, "pix")); diff != "" {
			t.Error(diff)
		}
		for id, want := range map[int64]model.Code{id: model.Conflict, 99: model.NotFound} {
			if err := w.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), id) }); model.CodeOf(err) != want {
				t.Errorf("voiding match %d: got %v, want %v", id, err, want)
			}
		}
	})
}

func TestAbandonedRecomputationIsTakenOver(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.Record(w.Duel("pix", 9, "miu", 5))
		want := cardOf(w, "pix")
		// What a process leaves that was killed long ago, with half a shelf filled.
		w.Write(func(tx *store.Tx) error {
			state, err := tx.Tally(t.Context())
			state.Wanted, state.Builder, state.Heartbeat = state.Wanted+1, 1, 1
			key := model.PlayerCard.Of(77)
			return errors.Join(err, tx.SaveTally(t.Context(), state),
				tx.SaveSheets(t.Context(), state.Shelf.Other(), model.Sheets{key: &model.Card{Players: 1}}))
		})
		if diff := cmp.Diff(want, cardOf(w, "pix")); diff != "" || len(w.Sheets(model.PlayerCard.Of(77))) != 0 {
			t.Errorf("the leftovers were kept: %s", diff)
		}
	})
}

func TestStoppedServiceRefuses(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	service := stats.New(w.Store, slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := service.Run(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := service.Record(t.Context(), w.Duel("pix", 9, "miu", 5)); model.CodeOf(err) != model.Unavailable {
		t.Errorf("got %v", err)
	}
}
