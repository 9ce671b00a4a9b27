package store

func migrateAccounts(m *migrator) {
	m.createTables(
		table{
			name: "accounts", key: "id",
			columns: []string{
				"id BIGINT", "name VARCHAR(32)", "name_key VARBINARY(32)", "skeleton VARBINARY(32)",
				"public_key VARBINARY(49)", "recovery_hash VARBINARY(64)", "banned BOOLEAN", "joined_at BIGINT",
				"clan_id BIGINT", "clan_joined_at BIGINT", "revision BIGINT",
			},
			indexes: []index{
				{name: "accounts_name_key", columns: "name_key", unique: true},
				{name: "accounts_skeleton", columns: "skeleton", unique: true},
				{name: "accounts_public_key", columns: "public_key"},
				{name: "accounts_clan", columns: "clan_id, banned"},
				{name: "accounts_revision", columns: "revision"},
			},
		},
		table{
			name: "claims", key: "name_key",
			columns: []string{
				"name_key VARBINARY(32)", "name VARCHAR(32)", "skeleton VARBINARY(32)",
				"code_hash VARBINARY(64)", "expires_at BIGINT",
			},
		},
		table{
			name: "admins", key: "name_key",
			columns: []string{
				"name_key VARBINARY(32)", "name VARCHAR(32)", "domain_hash VARBINARY(64)", "public_key VARBINARY(49)",
			},
		},
		table{
			name: "clans", key: "id",
			columns: []string{
				"id BIGINT", "tag VARCHAR(16)", "tag_key VARBINARY(16)", "skeleton VARBINARY(16)",
				"title VARCHAR(64)", "created_at BIGINT",
			},
			indexes: []index{
				{name: "clans_tag_key", columns: "tag_key", unique: true},
				{name: "clans_skeleton", columns: "skeleton", unique: true},
			},
		},
		table{
			name: "log_entries", key: "id",
			columns: []string{
				"id BIGINT", "logged_at BIGINT", "kind VARBINARY(16)", "actor VARCHAR(64)", "actor_id BIGINT", "body TEXT",
				"target VARCHAR(32)", "target_id BIGINT", "clan VARCHAR(16)", "clan_id BIGINT",
			},
			// Each filter's index also covers the filters that select less.
			indexes: []index{
				{name: "log_actor", columns: "actor_id, id, clan_id, kind"},
				{name: "log_target", columns: "target_id, id, clan_id, kind"},
				// Years of one player's chat would otherwise be walked to find their few other entries.
				{name: "log_actor_kind", columns: "actor_id, kind, id, clan_id"},
				{name: "log_target_kind", columns: "target_id, kind, id, clan_id"},
				{name: "log_clan", columns: "clan_id, id, kind"},
				{name: "log_kind", columns: "kind, id"},
			},
		},
	)
}
