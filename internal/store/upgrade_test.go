package store_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

// holdings is what an upgrade must keep, a line for each thing.
type holdings struct{ Accounts, Sentences, Matches, Damage []string }

// holdingsOfSchema4 asks the old tables, with no help from the program.
func holdingsOfSchema4(t *testing.T, db *sql.DB) holdings {
	t.Helper()
	const counted = "s.ranked AND m.vouched AND NOT m.void AND m.evidence <> 4"
	return holdings{
		Accounts:  table(t, db, "SELECT a.id, a.name, COALESCE(c.tag, '') FROM accounts a LEFT JOIN clans c ON c.id = a.clan_id ORDER BY a.id"),
		Sentences: table(t, db, "SELECT id, logged_at, actor, body FROM log_entries ORDER BY id"),
		Matches: table(t, db, `SELECT m.id, m.ended_at, m.server_id, maps.name, `+counted+`, (SELECT SUM(frags) FROM match_players WHERE match_id = m.id)
			FROM matches m JOIN servers s ON s.id = m.server_id JOIN maps ON maps.id = m.map_id ORDER BY m.id DESC`),
		Damage: table(t, db, `SELECT a.id, (SELECT COALESCE(SUM(p.damage), 0) FROM match_players p JOIN matches m ON m.id = p.match_id
			JOIN servers s ON s.id = m.server_id WHERE p.account_id = a.id AND `+counted+`) FROM accounts a ORDER BY a.id`),
	}
}

// holdingsOfPages asks what the portal would show. The ids of accounts and entries run from 1.
func holdingsOfPages(t *testing.T, st *store.Store) (h holdings) {
	t.Helper()
	ctx, accounts := t.Context(), account.NewDirectory(st, slog.New(slog.DiscardHandler))
	pages := league.New(st, accounts)
	matches, err := pages.Matches(ctx, view.MatchQuery{Mode: model.AnyMode, Counted: view.CountedOrNot, Paging: model.Paging{Limit: model.MaxLimit}})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range matches.Items {
		var frags, counted int
		for _, line := range m.Lines {
			frags += line.Frags
		}
		if m.Counted {
			counted = 1
		}
		h.Matches = append(h.Matches, fmt.Sprintf("%d %d %d %s %d %d", m.ID, m.ReceivedAt.Unix(), m.ServerID, m.Map, counted, frags))
	}
	for id := range int64(accounts.Len()) {
		entry, _ := accounts.ByID(id + 1)
		p, err := pages.Player(ctx, entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		h.Accounts = append(h.Accounts, fmt.Sprintf("%d %s %s", p.Account.ID, p.Account.Name, p.Account.ClanTag))
		h.Damage = append(h.Damage, fmt.Sprint(p.Account.ID, p.Totals.Damage))
	}
	for id := int64(1); ; id++ {
		e, err := pages.LogEntry(ctx, id)
		if err != nil {
			return h
		}
		h.Sentences = append(h.Sentences, fmt.Sprintf("%d %d %s", e.ID, e.At.Unix(), e.Sentence()))
	}
}

func TestSchema4OpensWholeAfterAKillAtEachStatement(t *testing.T) {
	backup := mustRead(t, filepath.Join("testdata", "schema4.backup"))
	storetest.EachLocation(t, func(t *testing.T, location string) {
		ctx, logger := t.Context(), slog.New(slog.DiscardHandler)
		if err := store.RestoreAsItWas(ctx, location, bytes.NewReader(backup)); err != nil {
			t.Fatal(err)
		}
		want := holdingsOfSchema4(t, storetest.SQL(t, location))
		if kills, err := store.UpgradeThroughKills(ctx, location); err != nil || kills < 50 {
			t.Fatalf("after %d kills: %v", kills, err)
		}

		st := storetest.Open(t, location)
		if home, err := league.New(st, account.NewDirectory(st, logger)).Home(ctx); model.CodeOf(err) != model.Unavailable {
			t.Errorf("before the figures are built, the front page has %d matches and %v", home.MatchCount, err)
		}
		if err := stats.New(st, logger).Open(ctx); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, holdingsOfPages(t, st)); diff != "" || len(want.Matches) != 60 {
			t.Errorf("of %d matches: %s", len(want.Matches), diff)
		}
		checkKept(t, st, 4)
	})
}
