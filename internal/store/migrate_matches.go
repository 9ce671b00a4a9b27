package store

func migrateMatches(m *migrator) {
	m.createTables(
		table{
			name: "maps", key: "id",
			columns: []string{"id BIGINT", "name VARBINARY(400)"},
			indexes: []index{{name: "maps_name", columns: "name", unique: true}},
		},
		table{
			name: "matches", key: "id",
			columns: []string{
				"id BIGINT", "ended_at BIGINT", "server_id BIGINT", "map_id BIGINT", "mode SMALLINT",
				"ladder SMALLINT", "clan_match BOOLEAN", "evidence SMALLINT", "vouched BOOLEAN", "void BOOLEAN",
				"master_mode INT", "teams TEXT", "digest BIGINT",
			},
			indexes: []index{
				{name: "matches_server", columns: "server_id, id"},
				{name: "matches_digest", columns: "digest"},
			},
		},
		table{
			name: "match_players", key: "match_id, place",
			columns: []string{
				"match_id BIGINT", "place SMALLINT", "account_id BIGINT", "clan_id BIGINT", "bot BOOLEAN",
				"nick VARCHAR(64)", "team VARCHAR(64)", "frags INT", "deaths INT", "damage INT", "shot_damage INT",
				"flags INT", "teamkills INT", "accuracy BIGINT", "presence SMALLINT", "result SMALLINT",
			},
		},
		table{
			name: "sheets", key: "id",
			columns: []string{"id BIGINT", "body MEDIUMBLOB"},
		},
		table{
			name: "tally", key: "id",
			columns: []string{
				"id INT", "shelf SMALLINT", "wanted BIGINT", "built BIGINT",
				"builder BIGINT", "heartbeat BIGINT", "progress BIGINT",
			},
		})
	m.exec(m.insertOnce() + "tally (id, shelf, wanted, built, builder, heartbeat, progress) VALUES (1, 0, 0, 0, 0, 0, 0)")
}
