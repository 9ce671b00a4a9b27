// Package statstest sets up players, clans and servers in a real store, and plays games between them.
package statstest

import (
	"log/slog"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record"
)

// The ids of a world's servers.
const (
	Ranked   = 1
	Unranked = 2
)

// World is a store with two servers. Its methods fail the test on any error.
type World struct {
	Store *store.Store
	Stats *stats.Service

	tb      testing.TB
	players map[string]int64
	games   int
	// stoppedAt is nil while the clock is the real one.
	stoppedAt atomic.Pointer[time.Time]
}

// New sets up an empty store, and runs a service on it until the test ends.
func New(tb testing.TB, st *store.Store) *World {
	tb.Helper()
	w := &World{Store: st, Stats: stats.New(st, slog.New(slog.DiscardHandler)), tb: tb, players: map[string]int64{}}
	w.Stats.Now = w.Now
	w.Write(func(tx *store.Tx) error {
		_, err := tx.MergeServers(tb.Context(),
			model.Server{Addr: netip.MustParseAddrPort("127.0.0.1:10000"), Name: "Arena", Ranked: true},
			model.Server{Addr: netip.MustParseAddrPort("127.0.0.1:10010"), Name: "Backyard"})
		return err
	})
	stopped := make(chan error)
	go func() { stopped <- w.Stats.Run(tb.Context()) }()
	tb.Cleanup(func() { w.check(<-stopped) })
	return w
}

func (w *World) check(err error) {
	w.tb.Helper()
	if err != nil {
		w.tb.Fatal(err)
	}
}

// Write commits a change, and waits for any recomputation that it asks for.
func (w *World) Write(change func(*store.Tx) error) {
	w.tb.Helper()
	w.check(w.Store.Write(w.tb.Context(), change))
	w.check(w.Stats.Settle(w.tb.Context(), nil))
}

func name(text string) model.Name {
	return model.Name{Display: text, Key: model.FoldName(text), Skeleton: model.FoldName(text)}
}

// Player returns the id of an account, which it makes on first use.
func (w *World) Player(player string) int64 {
	w.tb.Helper()
	if w.players[player] == 0 {
		w.Write(func(tx *store.Tx) (err error) {
			w.players[player], err = tx.AddAccounts(w.tb.Context(), store.NewAccount{Name: name(player), JoinedAt: time.Now()})
			return err
		})
	}
	return w.players[player]
}

// Clan makes a clan, and moves players into it.
func (w *World) Clan(tag string, members ...string) {
	w.tb.Helper()
	for _, member := range members {
		w.Player(member)
	}
	w.Write(func(tx *store.Tx) error {
		clan, err := tx.AddClan(w.tb.Context(), name(tag), tag+" clan", time.Now())
		for _, member := range members {
			if err == nil {
				err = tx.SetClan(w.tb.Context(), w.players[member], clan.ID, time.Now())
			}
		}
		return err
	})
}

// Line is one player's score in a game.
type Line struct {
	Player, Team  string
	Frags, Deaths int
}

// Game returns a report of the ranked server, locked, with a scoreboard that agrees. A team scores
// its players' frags. No two reports are the same.
func (w *World) Game(mode model.Mode, mapName string, lines ...Line) model.Report {
	w.tb.Helper()
	w.games++
	board := &model.Scoreboard{Mode: mode, Map: mapName, MasterMode: model.MasterLocked, Clients: len(lines)}
	report := model.Report{ServerID: Ranked, Mode: mode, Map: mapName, Board: board, Vouched: true}
	for i, line := range lines {
		score := model.Score{Frags: line.Frags, Deaths: line.Deaths, Damage: 1000 * (i + 1), ShotDamage: 10000 + w.games}
		report.Rows = append(report.Rows, model.ReportRow{AccountID: w.Player(line.Player), Score: score})
		board.Players = append(board.Players, model.BoardPlayer{
			Nick: line.Player, Team: line.Team, Frags: line.Frags, Deaths: line.Deaths, Accuracy: score.Percent(),
		})
		if !mode.Teams() {
			continue
		}
		if n := len(board.Teams); n == 0 || board.Teams[n-1].Name != line.Team {
			board.Teams = append(board.Teams, model.Team{Name: line.Team})
		}
		board.Teams[len(board.Teams)-1].Score += line.Frags
	}
	return report
}

// Duel returns the report of an insta duel on ot.
func (w *World) Duel(a string, fragsA int, b string, fragsB int) model.Report {
	w.tb.Helper()
	return w.Game(model.ModeInsta, "ot",
		Line{Player: a, Frags: fragsA, Deaths: max(fragsB, 0)}, Line{Player: b, Frags: fragsB, Deaths: max(fragsA, 0)})
}

// TeamGame returns the report of an insta team game on reissen, which the first team wins.
func (w *World) TeamGame(winners, losers []string) model.Report {
	w.tb.Helper()
	var lines []Line
	for i, player := range winners {
		lines = append(lines, Line{Player: player, Team: "good", Frags: 50 + i, Deaths: 5})
	}
	for i, player := range losers {
		lines = append(lines, Line{Player: player, Team: "evil", Frags: 5 + i, Deaths: 50})
	}
	return w.Game(4, "reissen", lines...)
}

// Record stores a report now, and returns its match's id.
func (w *World) Record(report model.Report) int64 {
	w.tb.Helper()
	id, err := w.Stats.Record(w.tb.Context(), report)
	w.check(err)
	return id
}

// AddRecord stores a record of the ranked server now, and returns its match's id.
func (w *World) AddRecord(rec *record.Record) int64 {
	w.tb.Helper()
	m, err := w.Stats.AddRecord(w.tb.Context(), Ranked, w.Now(), rec)
	w.check(err)
	return m.ID
}

// Ended makes a report a game of the past.
func Ended(at time.Time, report model.Report) stats.Past {
	report.EndedAt = at
	return stats.Past{Report: report}
}

// Backfill stores games of the past, with their totals and ratings.
func (w *World) Backfill(games ...stats.Past) {
	w.tb.Helper()
	w.check(w.Stats.Backfill(w.tb.Context(), games))
	w.check(w.Stats.Settle(w.tb.Context(), nil))
}

// SetTime stops the service's clock at t.
func (w *World) SetTime(t time.Time) { w.stoppedAt.Store(&t) }

// Now tells the service's time.
func (w *World) Now() time.Time {
	if t := w.stoppedAt.Load(); t != nil {
		return *t
	}
	return time.Now()
}
