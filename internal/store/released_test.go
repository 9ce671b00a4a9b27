package store_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/view"
)

// testdata holds a small database and its backup from each released schema, which every later release
// must open. They are never written again. A release that adds a migration adds its own, with
//
//	go test ./internal/store -run TestKeep -keep schemaN
var keep = flag.String("keep", "", "add a database of today's format to testdata, under this name")

// Each kept database has the account keptName, whose private key is keptKey.
const keptName, keptKey = "Kept|1", "5eed"

// Those from schema eventsSince on also have these imported matches, a webhook, a challenge, and the demo's events.
const (
	eventsSince = 20
	keptMatches = "match,time,mode,map,player,frags,deaths\n1,2016-03-05,insta,ot,veteran,30,20\n1,2016-03-05,insta,ot,rival,20,30\n"
)

func keptPublicKey(t *testing.T) auth.PublicKey {
	t.Helper()
	key, err := auth.ParsePrivateKey(keptKey)
	if err != nil {
		t.Fatal(err)
	}
	return key.Public()
}

func TestKeep(t *testing.T) {
	if *keep == "" {
		t.Skip("runs only with -keep NAME")
	}
	ctx, path := t.Context(), testenv.SQLite(t)
	st := storetest.Open(t, path)
	if _, err := demo.Generate(ctx, st, demo.Config{Matches: 60, Seed: 1, Now: joinedAt, Events: true}); err != nil {
		t.Fatal(err)
	}
	operations := ops.New(ops.Config{Store: st, Log: publiclog.NewWriter(st, slog.Default()), Now: time.Now})
	for _, words := range [][]string{
		{"adduser", keptName, keptPublicKey(t).Reveal()}, {"promote", "boss"},
		{"addwebhook", "bot", "json", "wars", "https://example.org/hook", "whsec_" + strings.Repeat("A", 32)},
	} {
		if _, err := (command.Shell{Ops: operations}).Run(ctx, words, func(string) {}); err != nil {
			t.Fatal(err)
		}
	}
	mustWrite(t, st, func(tx *store.Tx) error {
		_, err := tx.AddChallenge(ctx, model.Challenge{ClanID: 1, RivalID: 2, At: joinedAt.AddDate(0, 0, 7), Size: 3, State: model.ChallengeOpen, ChangedAt: joinedAt})
		return err
	})
	file, err := matchcsv.Read(strings.NewReader(keptMatches), matchcsv.Options{Now: joinedAt})
	if err != nil {
		t.Fatal(err)
	}
	settle := func(ctx context.Context) error { return stats.New(st, slog.Default()).Settle(ctx, nil) }
	_, err = operations.ImportMatches(ctx, ops.TheOperator(), history.Request{File: file, Name: "past.csv", Settle: settle, Progress: func(int64, int64) {}})
	if err := errors.Join(err, settle(ctx)); err != nil {
		t.Fatal(err)
	}
	whole := filepath.Join(t.TempDir(), "whole.db")
	if _, err := storetest.SQL(t, path).Exec("VACUUM INTO ?", whole); err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	zip, name := gzip.NewWriter(&packed), filepath.Join("testdata", *keep)
	_, err = zip.Write(mustRead(t, whole))
	if err := errors.Join(err, zip.Close(), os.WriteFile(name+".db.gz", packed.Bytes(), 0o644),
		os.WriteFile(name+".backup", mustBackUp(t, path, noProgress), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func mustRead(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func eachKept(t *testing.T, pattern string, test func(t *testing.T, schema int, file []byte)) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", pattern))
	if len(names) == 0 {
		t.Fatal("no", pattern, err)
	}
	for _, name := range names {
		var schema int
		if _, err := fmt.Sscanf(filepath.Base(name), "schema%d", &schema); err != nil {
			t.Fatal(name, err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, schema, mustRead(t, name)) })
	}
}

func TestReleasedDatabasesOpen(t *testing.T) {
	eachKept(t, "*.db.gz", func(t *testing.T, schema int, file []byte) {
		zip, err := gzip.NewReader(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(zip)
		path, fresh := testenv.SQLite(t), testenv.SQLite(t)
		if err := errors.Join(err, os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
		checkKept(t, storetest.Open(t, path), schema)

		storetest.Open(t, fresh)
		const tables = "SELECT sql FROM sqlite_master WHERE tbl_name != 'goose_db_version'"
		if diff := cmp.Diff(rawRows(t, storetest.SQL(t, fresh), tables), rawRows(t, storetest.SQL(t, path), tables)); diff != "" {
			t.Errorf("a released migration has been edited: add a new one instead\n%s", diff)
		}
	})
}

func TestReleasedBackupsRestore(t *testing.T) {
	eachKept(t, "*.backup", func(t *testing.T, schema int, file []byte) {
		storetest.EachLocation(t, func(t *testing.T, location string) {
			if err := restore(t, location, file); err != nil {
				t.Fatal(err)
			}
			checkKept(t, storetest.Open(t, location), schema)
		})
	})
}

// checkKept reads each kind of stored thing, and holds the stored totals against those of the stored matches.
func checkKept(t *testing.T, st *store.Store, schema int) {
	t.Helper()
	ctx, logger := t.Context(), slog.New(slog.DiscardHandler)
	accounts := account.NewDirectory(st, logger)
	if err := accounts.Refresh(ctx); err != nil {
		t.Fatal(err)
	}
	entry, _ := accounts.Lookup(keptName)
	if key, _ := entry.Key(); key != keptPublicKey(t) {
		t.Errorf("%s cannot log in", keptName)
	}
	log, err := st.LogPage(ctx, model.LogFilter{AccountID: entry.ID})
	if err != nil || len(log.Items) != 1 || log.Items[0].Sentence() != "The operator added the account Kept|1." {
		t.Errorf("log: %+v, %v", log, err)
	}
	servers, err := st.Servers(ctx)
	if err != nil || !slices.ContainsFunc(servers, func(s model.Server) bool { return s.Live != nil }) {
		t.Errorf("none of %d servers has a scoreboard: %v", len(servers), err)
	}

	if err := stats.New(st, logger).Open(ctx); err != nil {
		t.Fatal(err)
	}
	best := func() view.Profile {
		l := league.New(st, accounts)
		board, err := l.Totals(ctx, view.TotalsQuery{By: model.ByFrags, Mode: model.AnyMode})
		if err != nil || len(board.Items) == 0 {
			t.Fatalf("totals: %+v, %v", board, err)
		}
		profile, err := l.Player(ctx, board.Items[0].Account.Name)
		if err != nil || profile.Totals.Frags == 0 || len(profile.Maps) == 0 {
			t.Fatalf("profile: %+v, %v", profile, err)
		}
		return profile
	}
	stored := best()
	mustWrite(t, st, func(tx *store.Tx) error { return tx.RequestRebuild(ctx) })
	if err := stats.New(st, logger).Settle(ctx, nil); err != nil {
		t.Fatal(err)
	}
	if recomputed := best(); stored.Account != recomputed.Account || stored.Totals != recomputed.Totals || !slices.Equal(stored.Maps, recomputed.Maps) {
		t.Errorf("stored %+v, recomputed %+v", stored.Totals, recomputed.Totals)
	}
	if schema >= eventsSince {
		checkKeptEvents(t, st, league.New(st, accounts))
	}
}

func checkKeptEvents(t *testing.T, st *store.Store, l *league.League) {
	t.Helper()
	if veteran, err := l.Player(t.Context(), "veteran"); err != nil || veteran.Totals.Wins != 1 || veteran.Totals.Frags != 30 {
		t.Errorf("the imported player: %+v, %v", veteran.Totals, err)
	}
	if hooks, err := st.Webhooks(t.Context()); err != nil || len(hooks) != 1 || hooks[0].Label != "bot" {
		t.Errorf("%d webhooks: %v", len(hooks), err)
	}
	if all, err := st.Challenges(t.Context(), 2, joinedAt); err != nil || len(all) != 1 || all[0].ClanID != 1 || all[0].Size != 3 {
		t.Errorf("the challenge: %+v, %v", all, err)
	}
	// The bracket is worked out from the stored games, and must still lead to the stored winner.
	cup, err := st.Tournament(t.Context(), 1)
	if err != nil || cup.Title != "Flag Runners Cup" || cup.WinnerID == 0 || cup.Bracket.Winner != cup.WinnerID {
		t.Errorf("the finished event: %+v, %v", cup, err)
	}
}
