package store

// webhookTables are the tables of [migrateWebhooks] that backups hold, each since schema 17.
var webhookTables []backupTable

func migrateWebhooks(*migrator) {}
