//go:build unix

package master

import (
	"fmt"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func busyBoard() *model.Scoreboard {
	board := mastertest.Locked()
	board.Mode, board.Map, board.SecondsLeft, board.Clients = 12, "reissen", 300, 10
	board.Teams = []model.Team{{Name: "good", Score: 3}, {Name: "evil", Score: 2}}
	for i := range board.Clients {
		board.Players = append(board.Players, model.BoardPlayer{Nick: fmt.Sprint("player", i), Team: board.Teams[i%2].Name, Frags: i})
	}
	return board
}

// BenchmarkPolling gives the share of one core that polling 500 servers takes,
// a fifth of them with ten players, over the first half minute after a start.
// That is when the most polls are due, and the figure includes saving the boards
// and the servers' own answers, which come from this process too.
func BenchmarkPolling(b *testing.B) {
	const window = 30 * time.Second
	st, servers := storetest.SQLite(b), make([]model.Server, 500)
	for i := range servers {
		game := gameAt(b, netip.MustParseAddr("127.0.0.1"))
		if i%5 == 0 {
			game.Show(busyBoard())
		}
		now := time.Now()
		servers[i] = model.Server{
			Addr: game.Addr(), SeenAt: now, Ranked: true,
			Canary: model.Canary{VisitAt: now, Verdict: model.VerdictPassed, VerdictAt: now},
		}
	}
	must(b, st.Write(b.Context(), func(tx *store.Tx) error {
		_, err := tx.MergeServers(b.Context(), servers...)
		return err
	}))
	cfg, _ := newConfig(b, st)
	listen(b, &cfg)
	m, err := New(b.Context(), cfg)
	must(b, err)
	run(b, m.Run)

	begin := cpuTime(b)
	for b.Loop() {
		time.Sleep(window)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(cpuTime(b)-begin)/float64(b.Elapsed()), "%core")
	b.ReportMetric(float64(m.Stats().Polls)/b.Elapsed().Seconds(), "polls/s")

	if s, err := st.Server(b.Context(), 1); err != nil || s.Live == nil || len(s.Live.Players) != 10 {
		b.Errorf("the first busy server is stored as %+v, with error %v", s, err)
	}
}
