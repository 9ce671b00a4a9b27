package store

func migrateServerKeys(*migrator) {}
