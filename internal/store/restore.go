package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// sqliteInsertRows keeps statements short for SQLite's driver, whose time to bind grows with the square of the values.
const sqliteInsertRows = 16

// Restore loads what [Backup] wrote into the empty database at location, and then brings its
// schema up to date. The rows are one transaction, committed once the backup's checksum is known
// to be right: after a failure the database is still empty. Progress is told the rows loaded so far.
func Restore(ctx context.Context, location string, r io.Reader, progress func(rows int64)) (err error) {
	backup, err := newBackupReader(r)
	if err != nil {
		return err
	}
	schema := backup.header.Schema
	if err := checkSchema("the backup", schema); err != nil {
		return err
	}
	e, err := connect(ctx, location)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.close()) }()

	// An old backup is loaded into the tables of its day, and upgraded as its database would have been.
	if err := migrateTo(ctx, e, schema); errors.Is(err, errNewerSchema) {
		return errors.New("a later release than the backup's has used this database: give --db a new one")
	} else if err != nil {
		return err
	}
	if err := load(ctx, e, backup, progress); err != nil {
		return err
	}
	return migrate(ctx, e)
}

func load(ctx context.Context, e engine, backup *backupReader, progress func(rows int64)) error {
	tx, err := e.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot write to the database (%w): stop whatever uses it", err)
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit, and otherwise there is an error to return.

	// The first table is revision, so deleting its row takes the lock that every writer needs.
	columns := map[string][]backupColumn{}
	for _, t := range tablesOf(backup.header.Schema) {
		if columns[t.name], err = claimTable(ctx, tx, t); err != nil {
			return err
		}
	}
	for rows := int64(0); ; {
		chunk, err := backup.next()
		switch {
		case err != nil:
			return err
		case chunk.Last:
			return tx.Commit()
		case len(chunk.Columns) == 0 || !slices.Equal(chunk.Columns, columns[chunk.Table]):
			// So no name from the file reaches a statement unless the database has it too.
			return damaged(errors.New("it has a table that its schema does not"))
		}
		if err := insertChunk(ctx, tx, e.dialect, &chunk); err != nil {
			return fmt.Errorf("load %s: %w", chunk.Table, err)
		}
		rows += int64(chunk.Rows)
		progress(rows)
	}
}

// claimTable makes sure that a table is empty, and returns its columns.
func claimTable(ctx context.Context, tx *sql.Tx, t backupTable) ([]backupColumn, error) {
	if t.seeded {
		if _, err := tx.ExecContext(ctx, "DELETE FROM "+t.name); err != nil { //nolint:gosec // The name is from backupTables.
			return nil, err
		}
	}
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+t.name+" LIMIT 1") //nolint:gosec // As above.
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := columnsOf(rows)
	if err == nil && rows.Next() {
		return nil, fmt.Errorf("the database is not empty (it has %s): give --db a new one", t.name)
	}
	return columns, errors.Join(err, rows.Err())
}

func insertChunk(ctx context.Context, tx *sql.Tx, d dialect, chunk *backupChunk) error {
	width, atOnce := len(chunk.Columns), chunk.Rows
	if d == dialectSQLite {
		atOnce = sqliteInsertRows
	}
	row := ",(?" + strings.Repeat(",?", width-1) + ")"
	for values := range slices.Chunk(chunk.values(), atOnce*width) {
		statement := "INSERT INTO " + chunk.Table + " VALUES " + strings.Repeat(row, len(values)/width)[1:] //nolint:gosec // load has checked the name.
		if _, err := tx.ExecContext(ctx, statement, values...); err != nil {
			return err
		}
	}
	return nil
}
