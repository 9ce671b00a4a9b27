package e2e

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// startRoundRobin enters the roster in the first event of the database at db, and returns db. All meet all, on
// any map, and it began an hour ago. So the first bout of any two is their game.
func (r roster) startRoundRobin(t *testing.T, db string) string {
	t.Helper()
	ctx, must := acts(t)
	st, quiet := storetest.Open(t, db), slog.New(slog.DiscardHandler)
	accounts, began := account.NewDirectory(st, quiet), time.Now().Add(-time.Hour)
	must(accounts.Refresh(ctx))
	events := ops.New(ops.Config{
		Store: st, Log: publiclog.NewWriter(st, quiet), Directory: accounts, Now: func() time.Time { return began },
	}).Tournaments()

	settings := tournament.Defaults()
	settings.Title, settings.StartsAt, settings.CheckIn, settings.Format = "All Meet All", began, 0, bracket.Rules{Groups: 1}
	id, err := events.Create(ctx, ops.TheOperator(), settings)
	must(err)
	for _, a := range r {
		entry, _ := accounts.Lookup(a.name)
		_, err := events.Enter(ctx, ops.Identify(accounts, ops.Proof{AccountID: entry.ID, KeyID: entry.KeyID()}), id, "")
		must(err)
	}
	must(events.Start(ctx, ops.TheOperator(), id))
	must(st.Close())
	return db
}

// auditRoundRobin checks that each pairing has the first rated bout of its two players, and no other game.
func auditRoundRobin(t *testing.T, node *testenv.Node) {
	t.Helper()
	pair := func(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }
	firstBout := map[[2]string][]int64{}
	for _, b := range slices.Backward(boutsShown(node)) {
		if b.Players[0].WinChance != nil {
			firstBout[pair(b.Players[0].Name, b.Players[1].Name)] = []int64{int64(b.ID)}
		}
	}

	var event api.Event
	node.GetJSON(link.API+link.Event(1), &event)
	names := map[int64]string{}
	for _, e := range event.Entrants {
		names[e.ID] = e.Name
	}
	played := 0
	for _, p := range event.Pairings {
		var games []int64
		for _, g := range p.Games {
			games = append(games, g.Match)
		}
		if between := pair(names[*p.Sides[0]], names[*p.Sides[1]]); !slices.Equal(games, firstBout[between]) {
			t.Errorf("the pairing of %v has the matches %v, want %v", between, games, firstBout[between])
		}
		played += len(games)
	}
	if played == 0 {
		t.Error("no pairing has a game")
	}
	t.Logf("%d of %d pairings have their game", played, len(event.Pairings))
}
