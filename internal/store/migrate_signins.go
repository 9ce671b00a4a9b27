package store

// migrateSignIns adds what signing in on the portal needs, and the texts that the host edits there.
func migrateSignIns(m *migrator) {
	m.createTables(
		table{
			name: "sign_in_codes", key: "code_hash",
			columns: []string{"code_hash VARBINARY(64)", "account_id BIGINT", "key_id BIGINT", "domain_hash VARBINARY(64)", "ends_at BIGINT"},
		},
		table{
			name: "sign_ins", key: "id",
			columns: []string{
				"id BIGINT", "cookie_hash VARBINARY(64)", "account_id BIGINT", "key_id BIGINT", "domain_hash VARBINARY(64)",
				"browser VARCHAR(64)", "began_at BIGINT", "ends_at BIGINT", "told_at BIGINT",
				"recovery_hash VARBINARY(64)", "owner_until BIGINT",
			},
			indexes: []index{
				{name: "sign_ins_cookie", columns: "cookie_hash", unique: true},
				{name: "sign_ins_account", columns: "account_id"},
				{name: "sign_ins_began", columns: "began_at"},
			},
		},
		table{name: "site_texts", key: "name", columns: []string{"name VARBINARY(32)", "content TEXT"}},
	)
}
