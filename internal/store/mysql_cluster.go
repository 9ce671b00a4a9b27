package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"sync/atomic"
	"time"
)

const (
	// memberPatience is how long one member may take to greet and to answer a first query.
	memberPatience = 3 * time.Second
	// memberRest is how long a member that has run out of that patience is tried after the others.
	memberRest = 15 * time.Second
)

// cluster connects to the first of its members that is fit to serve. A lone server is a cluster of one.
type cluster []*member

type member struct {
	driver.Connector

	// restsUntil is in Unix nanoseconds, or 0 for a member that has answered since it last hung.
	restsUntil atomic.Int64
}

func (c cluster) Driver() driver.Driver { return c[0].Driver() }

func (c cluster) Connect(ctx context.Context) (conn driver.Conn, err error) {
	var resting []*member
	for _, m := range c {
		if m.rests() {
			resting = append(resting, m)
		} else if conn, err = m.connect(ctx); err == nil {
			return conn, nil
		}
	}
	for _, m := range resting {
		if conn, err = m.connect(ctx); err == nil {
			break
		}
	}
	return conn, err
}

// rests reports whether the member has lately hung. When its rest is over, one caller is let through to try it.
func (m *member) rests() bool {
	until, now := m.restsUntil.Load(), time.Now()
	return until != 0 && (now.UnixNano() < until || !m.restsUntil.CompareAndSwap(until, now.Add(memberRest).UnixNano()))
}

func (m *member) connect(ctx context.Context) (driver.Conn, error) {
	own, cancel := context.WithTimeout(ctx, memberPatience)
	defer cancel()
	conn, err := m.Connect(own)
	if err == nil {
		// A member that is cut off from the others takes connections, but refuses to read a table.
		// Its other errors are from a database that has no tables yet.
		_, err = conn.(driver.ExecerContext).ExecContext(own, "SELECT 1 FROM revision", nil)
		if code := mysqlCode(err); err == nil || code != 0 && code != memberNotReady {
			m.restsUntil.Store(0)
			return conn, nil
		}
		_ = conn.Close() // It is being given up on.
	}
	// A caller with less patience than ours counts too, or such callers would never get past this member.
	if errors.Is(err, context.DeadlineExceeded) {
		m.restsUntil.Store(time.Now().Add(memberRest).UnixNano())
	}
	return nil, err
}
