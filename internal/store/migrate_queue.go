package store

// queueTables is empty: a wish for a duel is stale by the time that a backup is restored.
var queueTables []backupTable

// migrateQueue adds players' wishes for a duel.
func migrateQueue(m *migrator) {
	m.createTables(table{
		name: "game_wishes", key: "account_id",
		columns: []string{"account_id BIGINT", "standing BOOLEAN", "changed_at BIGINT", "wish TEXT"},
	})
}
