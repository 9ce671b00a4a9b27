// Package storetest gives tests a real, empty store.
package storetest

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// Each runs test once on SQLite and once on MySQL.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("mysql", func(t *testing.T) { test(t, Open(t, testenv.MySQL(t))) })
}

// EachLocation is [Each] for a test that opens the database itself.
func EachLocation(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "test.db")) })
	t.Run("mysql", func(t *testing.T) { test(t, testenv.MySQL(t)) })
}

// SQLite returns a store in a temporary file.
func SQLite(tb testing.TB) *store.Store {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "test.db")
	empty, err := emptyFile()
	if err := cmp.Or(err, os.WriteFile(path, empty, 0o600)); err != nil {
		tb.Fatal(err)
	}
	return Open(tb, path)
}

// emptyFile returns a SQLite file with its tables. Making them takes longer than most tests do, so it is done once.
var emptyFile = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "sauerworld-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "empty.db")
	st, err := store.Open(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if err := st.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// Open opens the store at location until the test ends.
func Open(tb testing.TB, location string) *store.Store {
	tb.Helper()
	st, err := store.Open(tb.Context(), location)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := st.Close(); err != nil {
			tb.Error(err)
		}
	})
	return st
}

// Exec runs statements on the database at location, as a host would by hand.
func Exec(tb testing.TB, location string, statements ...string) {
	tb.Helper()
	db := SQL(tb, location)
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.ExecContext(tb.Context(), statement); err != nil {
			tb.Fatalf("%s: %v", statement, err)
		}
	}
}

// SQL opens the database at location for plain SQL, until the test ends.
func SQL(tb testing.TB, location string) *sql.DB {
	tb.Helper()
	if strings.HasPrefix(location, "mysql:") {
		return testenv.OpenMySQL(tb, location)
	}
	db, err := sql.Open("sqlite", "file:"+location+"?_pragma=busy_timeout(10000)")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// Matches returns the facts of all stored matches, by rising id and without their records.
func Matches(tb testing.TB, st *store.Store) []*model.Match {
	tb.Helper()
	figures, err := st.Figures(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	ids := make([]int64, figures.LastMatch)
	for i := range ids {
		ids[i] = int64(i + 1)
	}
	matches, err := st.Matches(tb.Context(), ids)
	if err != nil {
		tb.Fatal(err)
	}
	return matches
}
