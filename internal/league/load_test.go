package league

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

func TestLargeLeagueShowsPagesBeforeItHasBoardsOfTotals(t *testing.T) {
	const duels = quickMatches + 1
	ctx, now := t.Context(), time.Now()
	w := statstest.New(t, storetest.SQLite(t))
	w.Clan("A", "a")
	past := make([]stats.Past, duels)
	for i := range past {
		past[i] = statstest.Ended(now.Add(time.Duration(i-duels)*time.Hour), w.Duel("a", 3, [...]string{"b", "banned"}[i%2], 1))
	}
	w.Backfill(past...)
	banned := w.Player("banned")
	w.Write(func(tx *store.Tx) error { return tx.SetBanned(ctx, banned, true, now) })

	l := New(w.Store, account.NewDirectory(w.Store, slog.New(slog.DiscardHandler)))
	l.Now = func() time.Time { return now }
	if err := l.load(ctx); err != nil {
		t.Fatal(err)
	}
	// This holds up the second load, and then ends as if it had been too early.
	goOn := make(chan struct{})
	l.loads.DoChan("", func() (any, error) { return <-goOn, nil })

	w.Record(w.Duel("c", 9, "b", 5))
	pages := func() []any {
		home, homeErr := l.Home(ctx)
		ladder, ladderErr := l.Ladder(ctx, view.LadderQuery{Ladder: model.InstaDuel, Unranked: true})
		player, playerErr := l.Player(ctx, "a")
		clans, clansErr := l.Clans(ctx, model.Paging{})
		maps, mapsErr := l.Maps(ctx, view.MapQuery{Mode: model.AnyMode})
		if err := errors.Join(homeErr, ladderErr, playerErr, clansErr, mapsErr); err != nil {
			t.Fatal(err)
		}
		return []any{home, ladder, player, clans, maps}
	}
	early := pages()

	byFrags := view.TotalsQuery{By: model.ByFrags, Mode: model.AnyMode}
	impatient, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	if board, err := l.Totals(impatient, byFrags); model.CodeOf(err) != model.Unavailable {
		t.Errorf("before the totals are loaded: %+v, %v", board, err)
	}

	close(goOn)
	board, err := l.Totals(ctx, byFrags)
	rows := collect(board.Items, func(row view.TotalsRow) string { return fmt.Sprint(row.Account.Name, "=", row.Totals.Frags) })
	if got := fmt.Sprint(rows); err != nil || got != "[a=30003 b=5006 c=9]" {
		t.Errorf("the board has %s, %v", got, err)
	}
	if diff := cmp.Diff(early, pages(), cmp.Comparer(func(a, b netip.AddrPort) bool { return a == b })); diff != "" {
		t.Errorf("the early pages differ from the later ones:\n%s", diff)
	}
}

func TestLoadedBoardsCatchUpWithTheIndex(t *testing.T) {
	ctx := t.Context()
	w := statstest.New(t, storetest.SQLite(t))
	l := New(w.Store, account.NewDirectory(w.Store, slog.New(slog.DiscardHandler)))
	w.Record(w.Duel("a", 9, "b", 5))
	before, err := l.current(ctx)
	if err != nil {
		t.Fatal(err)
	}
	// The index takes in a match while the boards are being loaded without it.
	w.Record(w.Game(model.ModeFFA, "turbine", statstest.Line{Player: "c", Frags: 20}))
	if _, err := l.current(ctx); err != nil {
		t.Fatal(err)
	}
	s, err := l.update(ctx, 0, func(in *lists) { in.boards = before.boards })
	if err != nil {
		t.Fatal(err)
	}
	if players, maps, matches := s.boards.table(model.AllTime, model.AnyMode).size, s.boards.mapUsage.size, s.index.end(); players != 3 || maps != 2 || matches != 2 {
		t.Errorf("the boards have %d players and %d maps, and the index %d matches", players, maps, matches)
	}
}
