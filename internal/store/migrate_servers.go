package store

func migrateServers(d dialect) []string {
	return createTables(d)
}
