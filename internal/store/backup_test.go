package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

func noProgress(int64) {}

func second[T any](_ T, err error) error { return err }

// fillEveryTable makes a small league, and adds what a league lacks.
func fillEveryTable(t *testing.T, location string) *store.Store {
	t.Helper()
	ctx, st := t.Context(), storetest.Open(t, location)
	if _, err := demo.Generate(ctx, st, demo.Config{Matches: 200, Seed: 1, Now: joinedAt}); err != nil {
		t.Fatal(err)
	}
	if _, err := st.TicketSecret(ctx); err != nil {
		t.Fatal(err)
	}
	service := stats.New(st, slog.New(slog.DiscardHandler))
	duel := recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "a", Account: 1, Frags: 2}, recordtest.Duellist{Nick: "b", Account: 2, Frags: 1})
	if err := service.Backfill(ctx, []stats.Past{{Report: model.Report{ServerID: 1, EndedAt: time.Now()}, Record: duel}}); err != nil {
		t.Fatal(err)
	}
	if err := service.Settle(ctx, nil); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, st, func(tx *store.Tx) error {
		if _, err := tx.SetKey(ctx, 1, "+2", "hash", joinedAt); err != nil {
			return err
		}
		if _, err := tx.SpendBoard(ctx, 1, 2, 3, joinedAt); err != nil {
			return err
		}
		return errors.Join(
			tx.AddKey(ctx, 2, plainName("second/key"), "+3", joinedAt),
			tx.Erase(ctx, model.Erasure{AccountID: 70, At: joinedAt}, []model.Name{plainName("gone")}),
			tx.SetTag(ctx, 1, plainName("retagged"), joinedAt),
			tx.SetInvitation(ctx, model.Invitation{ClanID: 1, AccountID: 3, ExpiresAt: joinedAt}, joinedAt),
			tx.SetClanRequest(ctx, model.ClanRequest{AccountID: 3, Tag: "new", AskedAt: joinedAt}),
			tx.SetSiteText(ctx, model.SiteRules, "Play fair."),
			tx.SetClaim(ctx, plainName(`a\'b`), "hash", joinedAt, time.Hour),
			tx.SetBanEnd(ctx, 4, joinedAt),
			tx.SetCheated(ctx, 9999, true),
			tx.BanServer(ctx, model.Server{ID: 9999, Addr: netip.MustParseAddrPort("192.0.2.1:1")}, true),
			second(tx.Hide(ctx, model.Hiding{Kind: model.HiddenName, ID: 4, Name: "rude"})),
			tx.SetAdmin(ctx, store.Admin{Name: "boss", DomainHash: "hash", PublicKey: "+1"}),
			tx.Log(ctx, model.LogEntry{Event: model.EventSaid, Actor: "?, ж 🙂 \\ ' \" \x00 ", Params: []string{"?, ж 🙂 \\ ' \" \x00 "}}),
		)
	})
	return st
}

var leftOutOfBackups = []string{
	"goose_db_version", "sqlite_sequence", "masters", "sign_ins", "sign_in_codes", "lobby_visitors", "lobby_orders", "owner_codes",
	"certificates", "webhook_lease", "webhook_outbox", "game_wishes",
}

// fillEmptyTables gives each table that is still empty a row of ones, so that a backup which lacks it is found out.
func fillEmptyTables(t *testing.T, location string) {
	t.Helper()
	db := storetest.SQL(t, location)
	for table, rows := range contents(t, location) {
		if len(rows) > 0 {
			continue
		}
		none, err := db.QueryContext(t.Context(), "SELECT * FROM "+table)
		if err != nil {
			t.Fatal(err)
		}
		columns, err := none.Columns()
		err = errors.Join(err, none.Err(), none.Close()) //nolint:sqlclosecheck // Nothing returns before this.
		ones := strings.Repeat(", '1'", len(columns))[1:]
		if err := errors.Join(err, second(db.ExecContext(t.Context(), "INSERT INTO "+table+" VALUES ("+ones+")"))); err != nil {
			t.Fatal(table, err)
		}
	}
}

// contents asks the database itself for its tables, and returns the sorted rows of all that a backup should hold.
func contents(t *testing.T, location string) map[string][]string {
	t.Helper()
	db, list := storetest.SQL(t, location), "SELECT name FROM sqlite_master WHERE type = 'table'"
	if strings.HasPrefix(location, "mysql:") {
		list = "SHOW TABLES"
	}
	tables := map[string][]string{}
	for _, table := range rawRows(t, db, list) {
		if !slices.Contains(leftOutOfBackups, table) {
			tables[table] = rawRows(t, db, "SELECT * FROM "+table)
		}
	}
	return tables
}

func rawRows(t *testing.T, db *sql.DB, query string) (lines []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	values, targets := make([]sql.RawBytes, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			t.Fatal(err)
		}
		var line []string
		for _, value := range values {
			line = append(line, string(value))
		}
		lines = append(lines, strings.Join(line, "|"))
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	slices.Sort(lines)
	return lines
}

func mustEqualContents(t *testing.T, want, got map[string][]string) {
	t.Helper()
	if maps.EqualFunc(want, got, slices.Equal) {
		return
	}
	for table, rows := range want {
		if !slices.Equal(rows, got[table]) {
			t.Errorf("%s differs, with %d rows for %d: is it in backupTables?", table, len(got[table]), len(rows))
		}
	}
	t.FailNow()
}

func mustBackUp(t *testing.T, location string, progress func(int64)) []byte {
	t.Helper()
	var backup bytes.Buffer
	if err := store.Backup(t.Context(), location, &backup, progress); err != nil {
		t.Fatal(err)
	}
	return backup.Bytes()
}

func restore(t *testing.T, location string, backup []byte) error {
	t.Helper()
	return store.Restore(t.Context(), location, bytes.NewReader(backup), noProgress)
}

func TestBackupHoldsEveryTableAsItWasAtOneMoment(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, source string) {
		st := fillEveryTable(t, source)
		fillEmptyTables(t, source)
		want := contents(t, source)

		// Between any two chunks, a writer changes an early table and a late one.
		backup := mustBackUp(t, source, func(int64) {
			mustWrite(t, st, func(tx *store.Tx) error {
				return errors.Join(tx.Log(t.Context(), model.LogEntry{Event: model.EventLobbyLeft}), tx.RequestRebuild(t.Context()))
			})
		})
		storetest.EachLocation(t, func(t *testing.T, target string) {
			if err := restore(t, target, backup); err != nil {
				t.Fatal(err)
			}
			mustEqualContents(t, want, contents(t, target))

			// Equal bytes are not enough: SQLite finds no text that was stored as a blob.
			restored := storetest.Open(t, target)
			if _, err := restored.AccountByName(t.Context(), demo.Newcomer); err != nil {
				t.Error(err)
			}
			if err := restore(t, target, backup); !strings.Contains(fmt.Sprint(err), "not empty") {
				t.Errorf("a second restore: %v", err)
			}
			mustEqualContents(t, want, contents(t, target))
		})
	})
}

func TestFailedRestoreLeavesTheDatabaseEmpty(t *testing.T) {
	source := testenv.SQLite(t)
	fillEveryTable(t, source)
	backup := mustBackUp(t, source, noProgress)
	flipped := func(at int) []byte {
		damaged := slices.Clone(backup)
		damaged[at] ^= 1
		return damaged
	}
	storetest.EachLocation(t, func(t *testing.T, target string) {
		storetest.Open(t, target)
		empty := contents(t, target)
		for name, damaged := range map[string][]byte{
			"empty":           nil,
			"another file":    []byte("adduser pix +1234 // not a backup"),
			"half":            backup[:len(backup)/2],
			"one byte short":  backup[:len(backup)-1],
			"a wrong bit":     flipped(len(backup) / 2),
			"a bad checksum":  flipped(len(backup) - 6),
			"something added": append(slices.Clone(backup), "and a message at the end"...),
		} {
			if err := restore(t, target, damaged); err == nil {
				t.Fatalf("%s: restored", name)
			}
			mustEqualContents(t, empty, contents(t, target))
		}
		if err := restore(t, target, backup); err != nil {
			t.Errorf("after the failures: %v", err)
		}
	})
}

func TestBackupRefusesWhatItDoesNotKnow(t *testing.T) {
	path := testenv.SQLite(t)
	if err := store.Backup(t.Context(), path, io.Discard, noProgress); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("of no database: %v", err)
	}
	storetest.Open(t, path)
	if _, err := storetest.SQL(t, path).Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)"); err != nil {
		t.Fatal(err)
	}
	if err := store.Backup(t.Context(), path, io.Discard, noProgress); !strings.Contains(fmt.Sprint(err), "newer sauerworld") {
		t.Errorf("of a newer database: %v", err)
	}
}
