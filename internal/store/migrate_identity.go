package store

// migrateIdentity makes whatever refers to an account or a clan do so by id.
func migrateIdentity(m *migrator) {
	m.addColumn("accounts", "key_revision BIGINT")
	m.addColumn("accounts", "banned_at BIGINT")
	m.addColumn("clans", "revision BIGINT")
	m.addIndex("clans", index{name: "clans_revision", columns: "revision"})
	m.createTables(
		table{name: "ended_keys", key: "account_id, key_id", columns: []string{"account_id BIGINT", "key_id BIGINT", "ended_at BIGINT"}},
		table{
			name: "admin_keys", key: "domain_hash",
			columns: []string{
				"domain_hash VARBINARY(64)", "public_key VARBINARY(49)", "account_id BIGINT",
				"pending_name VARCHAR(32)", "pending_key VARBINARY(32)",
			},
		},
	)
	if m.hasColumn("admins", "name_key") {
		m.exec(m.insertOnce() + `admin_keys (domain_hash, public_key, account_id, pending_name, pending_key)
			SELECT k.domain_hash, k.public_key, COALESCE(a.id, 0),
				CASE WHEN a.id IS NULL THEN k.name ELSE '' END, CASE WHEN a.id IS NULL THEN k.name_key ELSE '' END
			FROM admins k LEFT JOIN accounts a ON a.name_key = k.name_key`)
		m.dropTable("admins")
	}
	migrateLog(m)
}
