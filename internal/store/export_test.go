package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
)

// RestoreAsItWas is [Restore] without the upgrade at its end.
func RestoreAsItWas(ctx context.Context, location string, r io.Reader) error {
	backup, err := newBackupReader(r)
	if err != nil {
		return err
	}
	e, err := connect(ctx, location)
	if err != nil {
		return err
	}
	if err = migrateTo(ctx, e, backup.header.Schema); err == nil {
		err = load(ctx, e, backup, func(int64) {})
	}
	return errors.Join(err, e.close())
}

var errKilled = errors.New("killed")

// mortal is a transaction whose process is killed after some more statements.
type mortal struct {
	statementRunner
	left int
}

func (m *mortal) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if m.left--; m.left < 0 {
		return nil, errKilled
	}
	return m.statementRunner.ExecContext(ctx, query, args...)
}

// UpgradeThroughKills starts an upgrade again and again. Each migration is killed before its first
// statement, then before its second, and so on until after its last. It returns the number of kills.
func UpgradeThroughKills(ctx context.Context, location string) (kills int, err error) {
	whole := migrations
	defer func() { migrations = whole }()
	migrations = slices.Clone(whole)
	for i, step := range whole {
		allowed, ranThrough := 0, false
		migrations[i] = func(m *migrator) {
			m.tx = &mortal{m.tx, allowed}
			allowed++
			if step(m); m.err == nil && !ranThrough {
				m.err, ranThrough = errKilled, true
			}
		}
	}
	for ; ; kills++ {
		st, err := Open(ctx, location)
		if err == nil {
			return kills, st.Close()
		}
		if !errors.Is(err, errKilled) {
			return kills, err
		}
	}
}
