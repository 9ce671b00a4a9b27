package store_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// change commits one transaction or fails the test.
func change(t *testing.T, st *store.Store, do func(context.Context, *store.Tx) error) {
	t.Helper()
	if err := st.Write(t.Context(), func(tx *store.Tx) error { return do(t.Context(), tx) }); err != nil {
		t.Fatal(err)
	}
}

func currentFigures(t *testing.T, q store.Queries) store.Figures {
	t.Helper()
	figures, err := q.Figures(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func TestNodesStartAndWriteAtOnce(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		const nodes, writes = 3, 10
		var wg sync.WaitGroup
		for range nodes {
			wg.Go(func() {
				st, err := store.Open(t.Context(), location)
				if err != nil {
					t.Error(err)
					return
				}
				for range writes {
					err = errors.Join(err, st.Write(t.Context(), func(tx *store.Tx) error {
						figures, err := tx.Figures(t.Context())
						figures.Progress++
						return errors.Join(err, tx.SaveFigures(t.Context(), figures))
					}))
				}
				if err := errors.Join(err, st.Close()); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if got := currentFigures(t, storetest.Open(t, location).Queries).Progress; got != nodes*writes {
			t.Errorf("%d of %d increments survived", got, nodes*writes)
		}
	})
}

func TestFailedWriteIsUndone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		refusal := model.Errorf(model.Conflict, "no")
		err := st.Write(t.Context(), func(tx *store.Tx) error { return errors.Join(tx.RequestRebuild(t.Context()), refusal) })
		if !errors.Is(err, refusal) || currentFigures(t, st.Queries).Outdated() {
			t.Errorf("got %v and %+v, want the refusal and no change", err, currentFigures(t, st.Queries))
		}
	})
}

func TestReadSeesOneSnapshot(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		err := st.Read(t.Context(), func(q store.Queries) error {
			before := currentFigures(t, q)
			change(t, st, func(ctx context.Context, tx *store.Tx) error { return tx.RequestRebuild(ctx) })
			if after := currentFigures(t, q); after != before {
				t.Errorf("the snapshot went from %+v to %+v", before, after)
			}
			return nil
		})
		if err != nil || !currentFigures(t, st.Queries).Outdated() {
			t.Errorf("got %v, want the write to show afterwards", err)
		}
	})
}

func TestSQLiteFileIsPrivateAndLiterallyNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither these names nor these permissions")
	}
	dir := t.TempDir()
	storetest.Open(t, filepath.Join(dir, "a b?c#d%41.db"))
	files, err := os.ReadDir(dir)
	if err != nil || len(files) != 3 {
		t.Fatalf("got %v, %v, want the database and its two journal files", files, err)
	}
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.Mode().Perm() != 0o600 || !strings.HasPrefix(file.Name(), "a b?c#d%41.db") {
			t.Errorf("%s: %v, %v", file.Name(), info.Mode(), err)
		}
	}
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.db")
	storetest.Open(t, path)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "run a newer sauerworld") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestStartKilledBeforeItsFirstVersionIsResumed(t *testing.T) {
	location := testenv.MySQL(t)
	storetest.Open(t, location)
	db := testenv.OpenMySQL(t, location)
	// Nodes that repair this at once get in each other's way only now and then, so it takes a few rounds.
	for range 20 {
		if _, err := db.ExecContext(t.Context(), "TRUNCATE goose_db_version"); err != nil {
			t.Fatal(err)
		}
		var nodes errgroup.Group
		for range 8 {
			nodes.Go(func() error {
				st, err := store.Open(t.Context(), location)
				if err != nil {
					return err
				}
				return st.Close()
			})
		}
		if err := nodes.Wait(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFallbackThatCouldNeverWorkIsRefusedAtOnce(t *testing.T) {
	for _, fallback := range []string{"127.0.0.1", "127.0.0.1:", "127.0.0.1:1,127.0.0.1:2", ""} {
		_, err := store.Open(t.Context(), "mysql://sw:pw@127.0.0.1:1/sw?fallback="+fallback)
		if err == nil || !strings.Contains(err.Error(), "fallback=HOST:PORT") {
			t.Errorf("%q: got %v", fallback, err)
		}
	}
}

func TestWrongLocationHidesThePassword(t *testing.T) {
	for _, location := range []string{
		"mysql://sw:hunter2@127.0.0.1:1/sw",
		"mysql://sw:hunter2@127.0.0.1:1",
		"mysql://sw:hunter2/x@127.0.0.1:1/sw",
		"mysql://sw:hunter2%@127.0.0.1:1/sw",
		"mysql://sw:12#hunter2@127.0.0.1:1/sw",
		"mysql://sw:hunter2@127.0.0.1:1/sw?tls=hunter2",
		"mysql:/sw:hunter2@127.0.0.1:1/sw",
		"postgres://sw:hunter2@127.0.0.1:1/sw",
		"sw:hunter2@tcp(127.0.0.1:1)/sw",
		"sw:hunter2@127.0.0.1:1/sw",
	} {
		_, err := store.Open(t.Context(), location)
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "--db") {
			t.Errorf("%s: got %v, want advice without the password", location, err)
		}
	}
}
