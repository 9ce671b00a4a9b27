package store

// queueTables are the tables of [migrateQueue] that backups hold, each since schema 19.
var queueTables []backupTable

func migrateQueue(*migrator) {}
