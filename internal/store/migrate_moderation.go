package store

// migrateModeration adds moderators, what they decide, and servers' owners.
func migrateModeration(m *migrator) {
	m.addColumn("admin_keys", "moderator BOOLEAN")
	m.addColumn("servers", "banned BOOLEAN")
	m.createTables(
		table{
			name: "ban_ends", key: "account_id", columns: []string{"account_id BIGINT", "ends_at BIGINT"},
			indexes: []index{{name: "ban_ends_time", columns: "ends_at"}},
		},
		table{
			name: "account_decisions", key: "account_id", columns: []string{"account_id BIGINT", "merged_into BIGINT", "cheated BOOLEAN"},
			indexes: []index{{name: "account_decisions_merged", columns: "merged_into"}},
		},
		table{
			name: "hidings", key: "kind, subject_id, name",
			columns: []string{"kind VARBINARY(8)", "subject_id BIGINT", "name VARBINARY(32)", "revision BIGINT"},
		},
		table{
			name: "complaints", key: "id",
			columns: []string{"id BIGINT", "made_at BIGINT", "reporter_id BIGINT", "about_id BIGINT", "about VARCHAR(64)", "body TEXT"},
		},
		table{
			name: "lobby_visitors", key: "id",
			columns: []string{
				"id BIGINT", "client_num INT", "nick VARCHAR(32)", "account_id BIGINT", "staff BOOLEAN", "muted BOOLEAN", "seen_at BIGINT",
			},
		},
		table{
			name: "lobby_orders", key: "id",
			columns: []string{"id BIGINT", "visit_id BIGINT", "kick BOOLEAN", "seconds BIGINT", "reason TEXT", "made_at BIGINT"},
		},
		table{
			name: "server_bans", key: "server_id",
			columns: []string{"server_id BIGINT", "address VARBINARY(64)", "all_ports BOOLEAN"},
		},
		table{
			name: "server_owners", key: "server_id",
			columns: []string{"server_id BIGINT", "account_id BIGINT", "rank_asked_at BIGINT", "rank_note TEXT"},
		},
		table{
			name: "owner_codes", key: "account_id",
			columns: []string{"account_id BIGINT", "server_id BIGINT", "code_hash VARBINARY(64)", "expires_at BIGINT"},
		},
	)
}
