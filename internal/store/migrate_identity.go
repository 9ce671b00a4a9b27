package store

func migrateIdentity(*migrator) {}
