package referee_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/master/record"
)

func (w *world) crowd(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
		w.Player(names[i])
	}
	return names
}

// storeAtOnce stores random duels from as many links, as the master does, and returns how long that took.
func (w *world) storeAtOnce(players []string, links, each int, dice *rand.Rand) time.Duration {
	records := make([][]*record.Record, links)
	for i := range links * each {
		at := dice.IntN(len(players))
		records[i%links] = append(records[i%links], w.won("kffa", players[at], players[(at+1+dice.IntN(len(players)-1))%len(players)]))
	}
	began := time.Now()
	var storing sync.WaitGroup
	for _, own := range records {
		storing.Go(func() {
			for _, rec := range own {
				m, err := w.Stats.AddRecord(w.tb.Context(), statstest.Ranked, w.Now(), rec)
				if err == nil {
					_, err = w.Result(w.tb.Context(), &m, onPortal)
				}
				if err != nil {
					w.tb.Error(err)
				}
			}
		})
	}
	storing.Wait()
	return time.Since(began)
}

// BenchmarkRecordsBesideEvents compares the rate of records without a referee to that with ten events of 256
// running, in which everyone who plays is an entrant. The two take turns, so that they share the machine's noise.
func BenchmarkRecordsBesideEvents(b *testing.B) {
	const events, players, links, each = 10, 1024, 128, 4
	plain, busy := newWorld(b, storetest.SQLite(b)), newWorld(b, storetest.SQLite(b))
	plain.Stats.Hooks = nil
	plain.crowd(players)
	names, dice := busy.crowd(players), rand.New(rand.NewPCG(1, 2))
	for range events {
		dice.Shuffle(players, func(i, j int) { names[i], names[j] = names[j], names[i] })
		busy.start(bracket.Rules{Knockout: bracket.Double, Pool: onOt.Pool}, 1, names[:bracket.MaxEntrants]...)
	}
	busy.storeAtOnce(names, 1, 1, dice) // reads the events

	var without, with time.Duration
	for b.Loop() {
		without += plain.storeAtOnce(names, links, each, dice)
		with += busy.storeAtOnce(names, links, each, dice)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*links*each)/without.Seconds(), "records/s-without")
	b.ReportMetric(float64(b.N*links*each)/with.Seconds(), "records/s-with")
	b.ReportMetric(100*(1-without.Seconds()/with.Seconds()), "%-fall")
}

// BenchmarkEventGame times a game from its record's arrival until it is in a bracket of 256 and its players are told.
func BenchmarkEventGame(b *testing.B) {
	w := newWorld(b, storetest.SQLite(b))
	names := w.crowd(bracket.MaxEntrants)
	id := w.start(bracket.Rules{Knockout: bracket.Double, Pool: onOt.Pool}, 1, names...)
	for matchID := int64(1); b.Loop(); matchID++ {
		w.play(w.won("ot", names[0], names[len(names)-1]))
		b.StopTimer()
		w.change(id, func(c *tournament.Change) error { return c.Detach(matchID) })
		b.StartTimer()
	}
}
