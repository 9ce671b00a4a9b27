package store

// migrateFigures leaves the tables of matches with facts alone, and adds those for what follows
// from them. These start empty, so a database with matches has no generation in use until its
// first rebuild, which every command waits for.
func migrateFigures(m *migrator) {
	// These go first, so that a node of the release before, should one still run, can store nothing more.
	m.dropTable("tally")
	m.dropTable("sheets")

	m.dropColumn("matches", "ladder")
	m.dropColumn("matches", "clan_match")
	m.addColumn("matches", "received_at BIGINT")
	m.addColumn("matches", "polls MEDIUMTEXT NULL")
	m.exec("UPDATE matches SET received_at = ended_at WHERE received_at = 0")
	m.dropColumn("match_players", "result")
	m.addIndex("match_players", index{name: "match_players_account", columns: "account_id, match_id"})
	m.addIndex("match_players", index{name: "match_players_clan", columns: "clan_id, match_id"})

	m.createTables(
		table{name: "match_records", key: "match_id", columns: []string{"match_id BIGINT", "body MEDIUMBLOB"}},
		table{
			name: "figures", key: "id",
			columns: []string{
				"id INT", "generation BIGINT", "rules INT", "entered BIGINT", "oldest BIGINT", "sweep_at BIGINT",
				"wanted_rules INT", "requests BIGINT", "answered BIGINT", "building BIGINT", "heartbeat BIGINT", "progress BIGINT",
			},
		},
		table{
			name: "verdicts", key: "generation, match_id",
			columns: []string{
				"generation BIGINT", "match_id BIGINT", "counted BOOLEAN", "rated BOOLEAN", "ladder SMALLINT",
				"clan_a BIGINT", "clan_b BIGINT", "results VARCHAR(1024)", "teams VARCHAR(1024)", "detail MEDIUMBLOB",
			},
		},
		table{name: "pairings", key: "generation, pairing", columns: []string{"generation BIGINT", "pairing BIGINT", "games INT"}},
		table{
			name: "summaries", key: "generation, id", longRows: true,
			columns: []string{"generation BIGINT", "id BIGINT", "body MEDIUMBLOB"},
		},
	)
	for _, of := range []struct{ prefix, id string }{{"player", "account_id"}, {"clan", "clan_id"}} {
		m.createTables(
			table{
				name: of.prefix + "_ratings", key: "generation, " + of.id + ", ladder",
				columns: []string{
					"generation BIGINT", of.id + " BIGINT", "ladder SMALLINT", "rating DOUBLE", "deviation DOUBLE", "volatility DOUBLE",
					"wins BIGINT", "draws BIGINT", "losses BIGINT", "last_played BIGINT", "ranked_until BIGINT NULL", "opponents VARCHAR(255)",
				},
			},
			table{
				name: of.prefix + "_totals", key: "generation, " + of.id + ", mode",
				columns: []string{
					"generation BIGINT", of.id + " BIGINT", "mode SMALLINT", "matches BIGINT", "wins BIGINT", "draws BIGINT", "losses BIGINT",
					"frags BIGINT", "deaths BIGINT", "damage BIGINT", "shot_damage BIGINT", "flags BIGINT",
				},
			})
	}
	m.exec(m.insertOnce() + "figures (id, generation, rules, entered, oldest, sweep_at, wanted_rules, requests, answered, building, heartbeat, progress) " +
		"VALUES (1, NOT EXISTS (SELECT 1 FROM matches), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)")
}
