package store

func migrateMatches(d dialect) []string {
	return append(createTables(d,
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
			// Each filter's index also covers the filters that select less, so that a
			// combination with few hits reads no rows.
			indexes: []index{
				{name: "matches_server", columns: "server_id, id, map_id, mode, ladder, clan_match"},
				{name: "matches_map", columns: "map_id, id, mode, ladder, clan_match"},
				{name: "matches_mode", columns: "mode, id, ladder, clan_match"},
				{name: "matches_ladder", columns: "ladder, id"},
				{name: "matches_clan_match", columns: "clan_match, id, mode"},
				{name: "matches_ended_at", columns: "ended_at"},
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
			indexes: []index{{name: "match_players_account", columns: "account_id, match_id"}},
		},
		table{
			name: "match_clans", key: "clan_id, match_id",
			columns: []string{"clan_id BIGINT", "match_id BIGINT"},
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
		}),
		d.insertOnce()+"tally (id, shelf, wanted, built, builder, heartbeat, progress) VALUES (1, 0, 0, 0, 0, 0, 0)",
	)
}
