package store

// migrateRatings gives each rating the filter's state in place of a volatility. The rebuild that
// the new rules bring fills it in.
func migrateRatings(m *migrator) {
	for _, table := range []string{"player_ratings", "clan_ratings"} {
		m.dropColumn(table, "volatility")
		m.addColumn(table, "skill BLOB")
	}
}
