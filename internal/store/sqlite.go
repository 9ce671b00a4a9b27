package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	gormsqlite "github.com/libtnb/sqlite"
	"gorm.io/gorm"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const (
	// A writer waits only briefly inside SQLite, where no context can stop it; Write tries again.
	// A full sync makes a commit survive a power cut, which succstats promises.
	sqliteWriter = "_txlock=immediate&_pragma=busy_timeout(20)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-32768)&_pragma=wal_autocheckpoint(8192)&_pragma=journal_size_limit(67108864)"
	sqliteReader = "_pragma=busy_timeout(2000)&_pragma=query_only(1)&_pragma=cache_size(-4096)"
)

func openSQLite(_ context.Context, path string) (engine, error) {
	// The file holds keys. SQLite gives its journal files the same permissions.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return engine{}, fmt.Errorf("%w: give --db a file in a folder that exists and that this user can write", err)
	}
	uri := "file:" + url.PathEscape(filepath.ToSlash(path)) + "?"
	writer, err := sql.Open(gormsqlite.DriverName, uri+sqliteWriter)
	if err != nil {
		return engine{}, fmt.Errorf("open %s: %w", path, err)
	}
	reader, err := sql.Open(gormsqlite.DriverName, uri+sqliteReader)
	if err != nil {
		return engine{}, errors.Join(fmt.Errorf("open %s: %w", path, err), writer.Close())
	}
	writer.SetMaxOpenConns(1)
	readers := 4 + 2*runtime.GOMAXPROCS(0)
	reader.SetMaxOpenConns(readers)
	reader.SetMaxIdleConns(readers)
	reader.SetConnMaxIdleTime(5 * time.Minute)
	return engine{
		dialect: dialectSQLite, path: path, reader: reader, writer: writer, unhurried: writer, aborted: sqliteBusy,
		dialector: func(pool *sql.DB) gorm.Dialector { return gormsqlite.New(gormsqlite.Config{Conn: pool}) },
	}, nil
}

func sqliteBusy(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && e.Code()&0xff == sqlitelib.SQLITE_BUSY
}
