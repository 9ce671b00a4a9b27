package store

// migrateSelfService gives accounts further names and a way to be erased, and clans their leaders.
func migrateSelfService(m *migrator) {
	for _, column := range []string{"leader_id BIGINT", "about VARCHAR(1000)", "link VARCHAR(200)", "disbanded_at BIGINT"} {
		m.addColumn("clans", column)
	}
	m.addIndex("clans", index{name: "clans_leader", columns: "leader_id"})
	m.createTables(
		table{
			name: "account_names", key: "name_key",
			columns: []string{
				"name_key VARBINARY(32)", "name VARCHAR(32)", "skeleton VARBINARY(32)", "account_id BIGINT",
				"former BOOLEAN", "public_key VARBINARY(49)", "key_revision BIGINT", "since BIGINT",
			},
			indexes: []index{
				{name: "account_names_account", columns: "account_id"},
				{name: "account_names_skeleton", columns: "skeleton"},
				{name: "account_names_public_key", columns: "public_key"},
			},
		},
		table{
			name: "erasures", key: "account_id",
			// The words are those still to be taken out of log entries above log_done and matches above match_done.
			columns: []string{"account_id BIGINT", "erased_at BIGINT", "revision BIGINT", "words MEDIUMTEXT", "log_done BIGINT", "match_done BIGINT"},
			indexes: []index{{name: "erasures_revision", columns: "revision"}},
		},
		table{name: "erased_names", key: "digest", columns: []string{"digest VARBINARY(64)"}},
		table{
			name: "clan_tags", key: "tag_key",
			columns: []string{"tag_key VARBINARY(16)", "tag VARCHAR(16)", "skeleton VARBINARY(16)", "clan_id BIGINT", "held_until BIGINT"},
		},
		table{
			name: "clan_invitations", key: "clan_id, account_id",
			columns: []string{"clan_id BIGINT", "account_id BIGINT", "declined BOOLEAN", "expires_at BIGINT"},
			indexes: []index{{name: "clan_invitations_account", columns: "account_id"}},
		},
		table{
			name: "clan_requests", key: "account_id",
			columns: []string{"account_id BIGINT", "tag VARCHAR(16)", "title VARCHAR(64)", "asked_at BIGINT"},
		},
	)
}
