package store

func migrateFigures(*migrator) {}
