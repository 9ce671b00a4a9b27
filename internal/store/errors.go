package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"
	"gorm.io/gorm"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/sauerworld/sauerworld/internal/model"
)

// failed turns an error of the database into ours. It passes on nil and errors that have a code.
func failed(err error) error {
	switch _, ours := errors.AsType[*model.Error](err); {
	case err == nil || ours:
		return err
	case passing(err):
		return &model.Error{Code: model.Unavailable, Message: "the database is unavailable, try again shortly", Cause: err}
	}
	return fmt.Errorf("query the database: %w", err)
}

// found is [failed] for a query of one row, with the sentence for its absence.
func found(err error, format string, args ...any) error {
	if errors.Is(err, gorm.ErrRecordNotFound) || errors.Is(err, sql.ErrNoRows) {
		return model.Errorf(model.NotFound, format, args...)
	}
	return failed(err)
}

var (
	lostConnection = []error{
		context.Canceled, context.DeadlineExceeded, io.EOF, io.ErrUnexpectedEOF,
		driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone, mysql.ErrInvalidConn,
	}
	sqliteTrouble = []int{
		sqlitelib.SQLITE_BUSY, sqlitelib.SQLITE_LOCKED, sqlitelib.SQLITE_NOMEM, sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_INTERRUPT,
		sqlitelib.SQLITE_IOERR, sqlitelib.SQLITE_FULL, sqlitelib.SQLITE_CANTOPEN, sqlitelib.SQLITE_PROTOCOL,
	}
	// mistakes are the classes of SQLSTATE that blame the statement: its counts, data, constraints or syntax.
	mistakes = []string{"21", "22", "23", "42"}
)

// closedText is the error of a pool that has been closed, which database/sql does not export.
const closedText = "sql: database is closed"

// passing reports whether err is the database's trouble, so that the same query may work later.
func passing(err error) bool {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return !slices.Contains(mistakes, string(e.SQLState[:2]))
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains(sqliteTrouble, e.Code()&0xff)
	}
	_, network := errors.AsType[net.Error](err)
	return network || err.Error() == closedText || slices.ContainsFunc(lostConnection, func(known error) bool { return errors.Is(err, known) })
}
