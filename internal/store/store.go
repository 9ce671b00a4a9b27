// Package store keeps everything that Sauerworld remembers, in SQLite or MySQL.
//
// Reads are methods of [Queries]. Changes are methods of [Tx], reached through [Store.Write],
// which lets one writer at a time through across all processes and nodes. A database that is
// away, busy or full gives [model.Unavailable], a missing row [model.NotFound], and a mistake in a
// query [model.Internal].
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	Queries

	engine engine
	writer *gorm.DB
	// turn admits this process's writers one at a time, in order of arrival.
	turn    chan struct{}
	counter atomic.Int64
	trial   trial
}

// Queries reads the database, on its own or inside a transaction.
type Queries struct {
	gorm    *gorm.DB
	dialect dialect
}

// engine is the connections to one database.
type engine struct {
	dialect dialect
	// path is the file of a SQLite database, and empty for MySQL.
	path string
	// reader and writer may be the same pool.
	reader, writer *sql.DB
	// unhurried is a writer that lets one statement take minutes, as indexing a large table does.
	unhurried *sql.DB
	dialector func(*sql.DB) gorm.Dialector
	// aborted reports whether err undid a transaction that may succeed if it is run again.
	aborted func(err error) bool
}

// looksLikeURL also takes in mistyped URLs, which must not become the names of files.
var looksLikeURL = regexp.MustCompile(`^mysql:|://|:.*@`)

// Open opens the database at location, which is a SQLite path or a mysql:// URL, and brings its
// schema up to date. A database from a newer release is refused, untouched. No error holds the
// URL's password.
func Open(ctx context.Context, location string) (*Store, error) {
	e, err := connect(ctx, location)
	if err != nil {
		return nil, err
	}
	s := &Store{engine: e, turn: make(chan struct{}, 1)}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// IsSQLite reports whether location is a SQLite path.
func IsSQLite(location string) bool { return !looksLikeURL.MatchString(location) }

func connect(ctx context.Context, location string) (engine, error) {
	if IsSQLite(location) {
		return openSQLite(ctx, location)
	}
	return openMySQL(ctx, location)
}

func (e engine) close() error {
	return errors.Join(e.reader.Close(), e.writer.Close(), e.unhurried.Close())
}

func (s *Store) start(ctx context.Context) (err error) {
	if err := migrate(ctx, s.engine); err != nil {
		return err
	}
	s.dialect = s.engine.dialect
	if s.writer, err = s.wrap(s.engine.writer); err != nil {
		return err
	}
	s.gorm, err = s.wrap(s.engine.reader)
	return err
}

func (s *Store) wrap(pool *sql.DB) (*gorm.DB, error) {
	db, err := gorm.Open(s.engine.dialector(pool), &gorm.Config{
		// GORM's logger prints parameters, and so keys.
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	count := func(*gorm.DB) { s.counter.Add(1) }
	return db, errors.Join(
		db.Callback().Query().Register("count", count),
		db.Callback().Row().Register("count", count),
	)
}

// Close closes the connections.
func (s *Store) Close() error { return s.engine.close() }

// QueryCount returns the number of read queries run so far.
func (s *Store) QueryCount() int64 { return s.counter.Load() }

// db starts a statement.
func (q Queries) db(ctx context.Context) *gorm.DB { return q.gorm.WithContext(ctx) }
