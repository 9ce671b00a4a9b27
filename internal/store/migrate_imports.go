package store

// importTables are the tables of [migrateImports] that backups hold.
var importTables = []backupTable{{name: "imports", since: 13}, {name: "unclaimed_accounts", since: 13}}

func migrateImports(m *migrator) {
	m.addColumn("matches", "import_id BIGINT")
	m.addColumn("matches", "follows BIGINT")
	m.addColumn("matches", "friendly BOOLEAN")
	m.addColumn("verdicts", "clan_result VARCHAR(1) NULL")
	m.addIndex("matches", index{name: "matches_import", columns: "import_id, id"})
	m.createTables(
		table{
			name: "imports", key: "id",
			columns: []string{
				"id BIGINT", "state SMALLINT", "file VARCHAR(100)", "imported_at BIGINT", "first_match BIGINT", "matches BIGINT", "heartbeat BIGINT",
			},
		},
		table{name: "unclaimed_accounts", key: "account_id", columns: []string{"account_id BIGINT", "by_gauth BOOLEAN"}},
	)
}
