package store

// tournamentTables are the tables of [migrateTournaments] that backups hold, each since schema 15.
var tournamentTables []backupTable

func migrateTournaments(*migrator) {}
