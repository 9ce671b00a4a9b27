package store

func migrateAccounts(d dialect) []string {
	return createTables(d)
}
