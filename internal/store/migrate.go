package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/pressly/goose/v3"

	"github.com/sauerworld/sauerworld/internal/retry"
)

// migrations are numbered by their place in this list, which only grows. A released step is
// never edited. Each must be safe to run again: see [migrator].
var migrations = []func(*migrator){
	migrateRevision,
	migrateAccounts,
	migrateServers,
	migrateMatches,
	migrateIDs,
	migrateIdentity,
	migrateServerKeys,
	migrateFigures,
	migrateTeamkills,
	migrateSignIns,
	migrateSelfService,
	migrateModeration,
	migrateImports,
	migrateRatings,
	migrateTournaments,
	migrateSeries,
	migrateWebhooks,
	migrateCertificates,
	migrateQueue,
	migratePacks,
}

func migrateRevision(m *migrator) {
	m.createTables(table{name: "revision", key: "id", columns: []string{"id INT", "number BIGINT"}})
	m.exec(m.insertOnce() + "revision (id, number) VALUES (1, 0)")
}

func migrateTeamkills(m *migrator) {
	m.addColumn("player_totals", "teamkills BIGINT")
	m.addColumn("clan_totals", "teamkills BIGINT")
}

var errNewerSchema = errors.New("run a newer sauerworld")

// Schema returns the number of the schema that this program stores in.
func Schema() int { return len(migrations) }

// NeedsUpgrade reports whether the database at location holds data in an older schema, which [Open] would convert.
// Of one that cannot be read it says no, and leaves the explaining to Open.
func NeedsUpgrade(ctx context.Context, location string) bool {
	e, err := connect(ctx, location)
	if err != nil {
		return false
	}
	defer e.close()
	var schema, writes int
	err = e.reader.QueryRowContext(ctx, "SELECT (SELECT MAX(version_id) FROM goose_db_version), number FROM revision").Scan(&schema, &writes)
	return err == nil && schema < len(migrations) && writes > 0
}

func migrate(ctx context.Context, e engine) error { return migrateTo(ctx, e, len(migrations)) }

func migrateTo(ctx context.Context, e engine, schema int) error {
	steps := make([]*goose.Migration, schema)
	for i, step := range migrations[:schema] {
		steps[i] = goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			// Another process may have done this step while we waited for the database.
			var done bool
			if err := tx.QueryRowContext(ctx, "SELECT COUNT(*) > 0 FROM goose_db_version WHERE version_id = ?", i+1).Scan(&done); err != nil || done {
				return err
			}
			m := &migrator{dialect: e.dialect, ctx: ctx, tx: tx}
			step(m)
			return m.err
		}}, nil)
	}
	flavour := goose.DialectSQLite3
	if e.dialect == dialectMySQL {
		flavour = goose.DialectMySQL
	}
	provider, err := goose.NewProvider(flavour, e.unhurried, nil,
		goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return fmt.Errorf("prepare migrations: %w", err)
	}

	// Another process may be running the same steps, and may drop what this one was about to read.
	overtaken := func(err error) bool {
		return e.aborted(err) || mysqlCode(err) == unknownColumn || mysqlCode(err) == unknownTable
	}
	// The first try may take minutes, and so does not count against the patience.
	if err := upgrade(ctx, e, provider); err == nil || !overtaken(err) {
		return err
	}
	return retry.Policy{Patience: writePatience, MaxPause: maxRetryPause, Retryable: overtaken}.
		Do(ctx, func() error { return upgrade(ctx, e, provider) })
}

func upgrade(ctx context.Context, e engine, provider *goose.Provider) error {
	stored, known, err := provider.GetVersions(ctx)
	if err != nil && e.dialect == dialectMySQL {
		// MySQL commits goose's table before its first row, and goose refuses a table without one.
		// Another node is between the two, or was killed there.
		const firstRow = "INSERT IGNORE INTO goose_db_version (id, version_id, is_applied) VALUES (1, 0, 1)"
		if _, failure := e.writer.ExecContext(ctx, firstRow); failure == nil {
			stored, known, err = provider.GetVersions(ctx)
		} else if e.aborted(failure) {
			return failure
		}
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot read the database's version (%w): check that --db names a Sauerworld database, or a new one", err)
	case stored > known:
		return fmt.Errorf("the database has schema %d and this program knows only %d: %w", stored, known, errNewerSchema)
	case stored == known:
		return nil
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("upgrade the database: %w", err)
	}
	return nil
}
