package store

// ratingTables are the tables of [migrateRatings] that backups hold, each since schema 14.
var ratingTables []backupTable

func migrateRatings(*migrator) {}
