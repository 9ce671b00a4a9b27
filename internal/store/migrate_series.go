package store

// seriesTables are the tables of [migrateSeries] that backups hold, each since schema 16.
var seriesTables []backupTable

func migrateSeries(*migrator) {}
