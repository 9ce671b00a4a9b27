package store

// seriesTables are the tables of [migrateSeries] that backups hold.
var seriesTables = []backupTable{{name: "challenges", since: 16}}

// migrateSeries adds clans' challenges. Series themselves are not stored: they are read from the matches.
func migrateSeries(m *migrator) {
	m.createTables(table{
		name: "challenges", key: "id",
		columns: []string{"id BIGINT", "clan_id BIGINT", "rival_id BIGINT", "starts_at BIGINT", "size INT", "state VARBINARY(16)", "changed_at BIGINT"},
		indexes: []index{{name: "challenges_clan", columns: "clan_id, starts_at"}, {name: "challenges_rival", columns: "rival_id, starts_at"}},
	})
}
