package store_test

import (
	"io"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestAStalledBackupLetsTheWriteAheadLogBeEmptied(t *testing.T) {
	path := testenv.SQLite(t)
	st := storetest.Open(t, path)
	stalled, pipe := io.Pipe()
	go func() { pipe.CloseWithError(store.Backup(t.Context(), path, pipe, noProgress)) }()
	first := make([]byte, 1)
	if _, err := stalled.Read(first); err != nil {
		t.Fatal(err)
	}

	mustWrite(t, st, func(*store.Tx) error { return nil })
	var held, pages, moved int
	if err := storetest.SQL(t, path).QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&held, &pages, &moved); err != nil || held != 0 || pages != 0 {
		t.Errorf("the log keeps %d pages (%v)", pages, err)
	}

	rest, err := io.ReadAll(stalled)
	if err != nil {
		t.Fatal(err)
	}
	if err := restore(t, testenv.SQLite(t), slices.Concat(first, rest)); err != nil {
		t.Error(err)
	}
}
