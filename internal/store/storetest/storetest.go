// Package storetest gives tests a real, empty store.
package storetest

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// Each runs test once on SQLite and once on MySQL.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	EachLocation(t, func(t *testing.T, location string) {
		t.Helper()
		test(t, Open(t, location))
	})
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
	return Open(tb, filepath.Join(tb.TempDir(), "test.db"))
}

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

// SQL connects to the database at location as a host would, past the store.
func SQL(t *testing.T, location string) *sql.DB {
	t.Helper()
	if strings.HasPrefix(location, "mysql:") {
		return testenv.OpenMySQL(t, location)
	}
	db, err := sql.Open("sqlite", location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}
