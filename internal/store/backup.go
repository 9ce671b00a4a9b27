package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// A chunk of a backup ends at whichever comes first. Each is one statement to MySQL, so it must fit a packet.
const (
	chunkRows  = 512
	chunkBytes = 1 << 20
)

// backupTable is a table that backups hold.
type backupTable struct {
	name string
	// since is the migration that makes the table, and until the one that drops it, or 0.
	since, until int
	// seeded marks a table that has a row even in an empty database.
	seeded bool
}

// backupTables lists every table but goose's own, those that hold only what running nodes tell each other, the certificates,
// and those of sign-ins and codes: a restore must not bring back one that has been ended since.
var backupTables = slices.Concat([]backupTable{
	{name: "revision", since: 1, seeded: true},
	{name: "accounts", since: 2},
	{name: "claims", since: 2},
	{name: "admins", since: 2, until: 6},
	{name: "clans", since: 2},
	{name: "log_entries", since: 2},
	{name: "servers", since: 3},
	{name: "maps", since: 4},
	{name: "matches", since: 4},
	{name: "match_players", since: 4},
	{name: "sheets", since: 4, until: 8},
	{name: "tally", since: 4, until: 8, seeded: true},
	{name: "last_ids", since: 5, seeded: true},
	{name: "server_ranks", since: 7},
	{name: "spent_boards", since: 7},
	{name: "secrets", since: 7},
	{name: "admin_keys", since: 6},
	{name: "ended_keys", since: 6},
	{name: "match_records", since: 8},
	{name: "figures", since: 8, seeded: true},
	{name: "verdicts", since: 8},
	{name: "pairings", since: 8},
	{name: "summaries", since: 8},
	{name: "player_ratings", since: 8},
	{name: "player_totals", since: 8},
	{name: "clan_ratings", since: 8},
	{name: "clan_totals", since: 8},
	{name: "ban_ends", since: 12},
	{name: "account_decisions", since: 12},
	{name: "hidings", since: 12},
	{name: "complaints", since: 12},
	{name: "server_bans", since: 12},
	{name: "server_owners", since: 12},
	{name: "site_texts", since: 10},
	{name: "account_names", since: 11},
	{name: "erasures", since: 11},
	{name: "erased_names", since: 11},
	{name: "clan_tags", since: 11},
	{name: "clan_invitations", since: 11},
	{name: "clan_requests", since: 11},
	{name: "match_packs", since: 20},
}, importTables, tournamentTables, seriesTables, webhookTables)

func tablesOf(schema int) []backupTable {
	return slices.DeleteFunc(slices.Clone(backupTables), func(t backupTable) bool { return t.since > schema || t.until != 0 && t.until <= schema })
}

// Backup streams one consistent snapshot of the database at location to w, in a form that
// [Restore] loads into either kind of database. It holds keys. Writers carry on meanwhile, and
// the database is neither made nor upgraded. Erasures under way are finished first. Progress is told the rows copied so far.
func Backup(ctx context.Context, location string, w io.Writer, progress func(rows int64)) (err error) {
	if IsSQLite(location) {
		if _, err := os.Stat(location); err != nil {
			return fmt.Errorf("%w: give --db the database to back up", err)
		}
	}
	e, err := connect(ctx, location)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.close()) }()

	if err := finishErasuresAt(ctx, e, location); err != nil {
		return fmt.Errorf("finish erasing accounts: %w", err)
	}
	if e.path == "" || isFile(w) {
		return dump(ctx, e, w, progress)
	}
	// SQLite's write-ahead log grows for as long as a snapshot is open, so that must not wait for a slow reader.
	spool, remove, err := e.scratchFile()
	if err != nil {
		return err
	}
	defer remove()
	if err := dump(ctx, e, spool, progress); err != nil {
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(spool, 0, math.MaxInt64))
	return err
}

// isFile reports whether w is a file on a disk, and no pipe or terminal.
func isFile(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// dump writes a backup from one snapshot.
func dump(ctx context.Context, e engine, w io.Writer, progress func(rows int64)) error {
	snapshot, err := e.reader.BeginTx(ctx, e.dialect.snapshot())
	if err != nil {
		return fmt.Errorf("read the database: %w", err)
	}
	defer snapshot.Rollback() //nolint:errcheck // It only reads.

	schema, err := schemaOf(ctx, snapshot)
	if err != nil {
		return err
	}
	out, err := newBackupWriter(w, backupHeader{Schema: schema})
	if err != nil {
		return err
	}
	var rows int64
	for _, t := range tablesOf(schema) {
		err := dumpTable(ctx, snapshot, t.name, func(chunk *backupChunk) error {
			rows += int64(chunk.Rows)
			progress(rows)
			return out.write(chunk)
		})
		if err != nil {
			return fmt.Errorf("copy %s: %w", t.name, err)
		}
	}
	return out.finish()
}

// schemaOf returns the number of migrations that a database has been through, if this program knows them all.
func schemaOf(ctx context.Context, tx *sql.Tx) (schema int, err error) {
	if err := tx.QueryRowContext(ctx, "SELECT MAX(version_id) FROM goose_db_version").Scan(&schema); err != nil {
		return 0, fmt.Errorf("cannot read the database's version (%w): check that --db names a Sauerworld database", err)
	}
	return schema, checkSchema("the database", schema)
}

func checkSchema(what string, schema int) error {
	if schema < 1 || schema > len(migrations) {
		return fmt.Errorf("%s has schema %d and this program knows only 1 to %d: run a newer sauerworld", what, schema, len(migrations))
	}
	return nil
}

// dumpTable passes a table's rows to emit, which must not keep the chunk.
func dumpTable(ctx context.Context, tx *sql.Tx, table string, emit func(*backupChunk) error) error {
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+table) //nolint:gosec // The name is from backupTables.
	if err != nil {
		return err
	}
	defer rows.Close()
	chunk := &backupChunk{Table: table}
	if chunk.Columns, err = columnsOf(rows); err != nil {
		return err
	}
	row := newBackupRow(chunk.Columns)
	for size := 0; rows.Next(); {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if size += chunk.add(row); chunk.Rows == chunkRows || size >= chunkBytes {
			if err := emit(chunk); err != nil {
				return err
			}
			chunk.empty()
			size = 0
		}
	}
	if err := rows.Err(); err != nil || chunk.Rows == 0 {
		return err
	}
	return emit(chunk)
}

// columnsOf sorts the column types of [table], as either driver names them, into kinds.
func columnsOf(rows *sql.Rows) ([]backupColumn, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	columns := make([]backupColumn, len(types))
	for i, t := range types {
		columns[i].Name = t.Name()
		switch name := t.DatabaseTypeName(); {
		case strings.Contains(name, "INT"):
			columns[i].Kind = kindNumber
		case name == "DOUBLE":
			columns[i].Kind = kindFloat
		case strings.HasSuffix(name, "BLOB"):
			columns[i].Kind = kindBytes
		case strings.HasSuffix(name, "TEXT") || strings.HasPrefix(name, "VAR"):
			columns[i].Kind = kindText
		default:
			return nil, fmt.Errorf("column %s has the type %s, which backups cannot hold", t.Name(), name)
		}
	}
	return columns, nil
}
