package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
)

const (
	// writePatience bounds how long a write is tried again while others hold the database.
	writePatience = 15 * time.Second
	maxRetryPause = 20 * time.Millisecond
)

// Tx is a transaction that holds the database's one write lock.
type Tx struct {
	Queries

	revision int64
}

// Revision returns a number above that of every transaction committed before this one.
func (tx *Tx) Revision() int64 { return tx.revision }

// Write runs change in a transaction, and returns nil once that is durable. If the database or
// its cluster aborts the transaction, change runs again, so it must have no other effects.
// An error from change undoes the transaction and is returned as it is.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return failed(ctx.Err())
	}
	return retry.Policy{Patience: writePatience, MaxPause: maxRetryPause, Retryable: s.engine.aborted}.
		Do(ctx, func() error { return s.attempt(ctx, change) })
}

func (s *Store) attempt(ctx context.Context, change func(*Tx) error) error {
	db := s.writer.WithContext(ctx).Begin()
	if db.Error != nil {
		return failed(db.Error)
	}
	defer db.Rollback()

	// Every writer changes this row first. One server queues them on its lock; a Galera cluster
	// aborts all but one of those that overlap. Either way, writes happen in one order.
	if err := db.Exec("UPDATE revision SET number = number + 1 WHERE id = 1").Error; err != nil {
		return failed(err)
	}
	tx := &Tx{Queries: Queries{gorm: db, dialect: s.dialect}}
	var err error
	if tx.revision, err = tx.CurrentRevision(ctx); err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return err
	}
	return failed(db.Commit().Error)
}

// Read runs look on one consistent snapshot, without holding up writers.
func (s *Store) Read(ctx context.Context, look func(Queries) error) error {
	db := s.db(ctx).Begin(s.dialect.snapshot())
	if db.Error != nil {
		return failed(db.Error)
	}
	defer db.Rollback()
	return look(Queries{gorm: db, dialect: s.dialect})
}

// snapshot returns the options of a transaction that sees the database as it was at one moment.
func (d dialect) snapshot() *sql.TxOptions {
	if d == dialectMySQL {
		return &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead} // whatever the server's default is
	}
	return &sql.TxOptions{ReadOnly: true}
}

// CurrentRevision returns the revision of the latest write that q can see.
func (q Queries) CurrentRevision(ctx context.Context) (int64, error) {
	return q.number(ctx, "SELECT number FROM revision WHERE id = 1")
}

// number runs a query for one integer. No row and NULL both give 0.
func (q Queries) number(ctx context.Context, query string, args ...any) (int64, error) {
	var n sql.NullInt64
	err := q.db(ctx).Raw(query, args...).Scan(&n).Error
	return n.Int64, failed(err)
}

// exec runs a statement that returns nothing.
func (tx *Tx) exec(ctx context.Context, statement string, args ...any) error {
	return failed(tx.db(ctx).Exec(statement, args...).Error)
}
