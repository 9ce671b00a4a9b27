package store

import (
	"context"
	"time"
)

// BeatMaster records that the named master node is running, forgets those that have not said so
// since the given time, and returns the names of the rest in order. The masters share out the
// polling of servers by that list.
func (tx *Tx) BeatMaster(ctx context.Context, name string, now, since time.Time) ([]string, error) {
	db := tx.db(ctx)
	if err := db.Exec("DELETE FROM masters WHERE name = ? OR beat_at < ?", name, since.Unix()).Error; err != nil {
		return nil, failed(err)
	}
	if err := db.Exec("INSERT INTO masters (name, beat_at) VALUES (?, ?)", name, now.Unix()).Error; err != nil {
		return nil, failed(err)
	}
	var names []string
	err := db.Table("masters").Order("name").Pluck("name", &names).Error
	return names, failed(err)
}
