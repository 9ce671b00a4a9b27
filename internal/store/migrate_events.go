package store

// tournamentTables are the tables of [migrateTournaments] that backups hold.
var tournamentTables = []backupTable{
	{name: "tournaments", since: 15},
	{name: "tournament_entrants", since: 15},
	{name: "tournament_players", since: 15},
	{name: "tournament_games", since: 15},
	{name: "tournament_rulings", since: 15},
	{name: "tournament_strikes", since: 15},
	{name: "tournament_restarts", since: 15},
}

// migrateTournaments adds events, and the office of organiser.
func migrateTournaments(m *migrator) {
	m.addColumn("admin_keys", "office SMALLINT")
	if m.hasColumn("admin_keys", "moderator") {
		m.exec("UPDATE admin_keys SET office = moderator")
		m.dropColumn("admin_keys", "moderator")
	}
	m.addColumn("log_entries", "tournament_id BIGINT")
	m.addIndex("log_entries", index{name: "log_tournament", columns: "tournament_id, id, kind"})

	// Each of an event's lists is in the order of its positions.
	list := func(name string, indexes []index, columns ...string) table {
		return table{name: name, key: "tournament_id, position", columns: append([]string{"tournament_id BIGINT", "position INT"}, columns...), indexes: indexes}
	}
	const pairing, first, second = "pairing VARBINARY(16)", "first_id BIGINT", "second_id BIGINT"
	m.createTables(
		table{
			name: "tournaments", key: "id",
			columns: []string{
				"id BIGINT", "revision BIGINT", "organiser_id BIGINT", "title VARCHAR(64)", "mode INT", "team_size INT", "format TEXT",
				"starts_at BIGINT", "sign_up_ends_at BIGINT", "check_in_seconds BIGINT", "capacity INT", "state VARBINARY(16)", "hand_seeded BOOLEAN",
				"created_at BIGINT", "started_at BIGINT", "ended_at BIGINT", "winner_id BIGINT", "last_entrant_id BIGINT", "draw BIGINT", "rules MEDIUMTEXT",
			},
			indexes: []index{{name: "tournaments_state", columns: "state, revision"}},
		},
		list("tournament_entrants",
			[]index{{name: "tournament_entrants_id", columns: "tournament_id, entrant_id", unique: true}, {name: "tournament_entrants_clan", columns: "clan_id"}},
			"entrant_id BIGINT", "team VARCHAR(32)", "team_hidden BOOLEAN", "clan_id BIGINT", "seed INT", "rating INT",
			"checked_in BOOLEAN", "status VARBINARY(16)", "out_at BIGINT", "place INT"),
		list("tournament_players", []index{{name: "tournament_players_account", columns: "account_id"}},
			"entrant_id BIGINT", "account_id BIGINT", "invited BOOLEAN"),
		list("tournament_games", []index{{name: "tournament_games_match", columns: "match_id"}},
			pairing, first, second, "match_id BIGINT", "map VARCHAR(400)", "first_score INT", "second_score INT", "winner_id BIGINT", "state VARBINARY(16)", "made_at BIGINT"),
		list("tournament_rulings", nil, pairing, first, second, "winner_id BIGINT", "first_wins INT", "second_wins INT", "walkover BOOLEAN", "made_at BIGINT"),
		list("tournament_strikes", nil, pairing, first, second, "entrant_id BIGINT", "map VARCHAR(64)", "made_at BIGINT"),
		list("tournament_restarts", nil, pairing, "begins_at BIGINT"),
	)
}
