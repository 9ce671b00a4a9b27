package store

// migrateServerKeys lets several servers have had one address, and turns each rank into a period
// without beginning or end, so that every match counts as it did.
func migrateServerKeys(m *migrator) {
	for _, column := range []string{
		"key_hash VARBINARY(64)", "predecessor BIGINT", "tenure SMALLINT",
		"link_node VARBINARY(400)", "link_confirmed BOOLEAN", "link_at BIGINT",
	} {
		m.addColumn("servers", column)
	}
	m.exec("UPDATE servers SET link_at = registered_at WHERE link_at = 0")
	m.addIndex("servers", index{name: "servers_key", columns: "key_hash"})
	m.addIndex("servers", index{name: "servers_place", columns: "address, tenure"})
	if m.dialect == dialectMySQL {
		m.alter("DROP INDEX servers_address ON servers", nothingToDrop)
	} else {
		m.exec("DROP INDEX servers_address")
	}

	m.createTables(
		table{
			name: "server_ranks", key: "server_id, from_at",
			// A period has the matches with from_at <= ended_at < until_at. An until_at of 0 means no end.
			columns: []string{"server_id BIGINT", "from_at BIGINT", "until_at BIGINT"},
		},
		table{
			name: "spent_boards", key: "server_id",
			columns: []string{"server_id BIGINT", "board BIGINT", "report BIGINT", "spent_at BIGINT"},
		},
		table{
			name: "secrets", key: "name",
			columns: []string{"name VARBINARY(32)", "secret VARBINARY(64)"},
		})
	m.exec(m.insertOnce() + "server_ranks (server_id, from_at, until_at) SELECT id, 0, 0 FROM servers WHERE ranked = 1")
}
