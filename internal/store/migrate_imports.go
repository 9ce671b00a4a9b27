package store

// importTables are the tables of [migrateImports] that backups hold, each since schema 13.
var importTables []backupTable

func migrateImports(*migrator) {}
