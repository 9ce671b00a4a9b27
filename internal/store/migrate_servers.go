package store

func migrateServers(m *migrator) {
	m.createTables(
		table{
			name: "servers", key: "id",
			// These times are in milliseconds, since they also decide which of two nodes' facts is newer.
			columns: []string{
				"id BIGINT", "revision BIGINT", "address VARBINARY(64)", "name VARCHAR(128)", "lobby BOOLEAN",
				"ranked BOOLEAN", "ranked_by_admin BOOLEAN",
				"registered_at BIGINT", "added_at BIGINT", "seen_at BIGINT", "lost_at BIGINT",
				"auth_at BIGINT", "report_at BIGINT", "live MEDIUMBLOB", "live_at BIGINT",
				"visit_at BIGINT", "domain_mark BIGINT", "empty_mark BIGINT",
				"verdict SMALLINT", "verdict_at BIGINT", "obstacle TEXT", "obstacle_at BIGINT",
			},
			indexes: []index{
				{name: "servers_address", columns: "address", unique: true},
				{name: "servers_revision", columns: "revision"},
			},
		},
		table{
			name: "masters", key: "name",
			columns: []string{"name VARBINARY(400)", "beat_at BIGINT"},
		})
}
