package store

// migrateQueue adds players' wishes for a duel. Backups leave them out, as they are stale by the time of a restore.
func migrateQueue(m *migrator) {
	m.createTables(table{
		name: "game_wishes", key: "account_id",
		columns: []string{"account_id BIGINT", "standing BOOLEAN", "changed_at BIGINT", "wish TEXT"},
	})
}
