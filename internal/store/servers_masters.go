package store

import (
	"context"
	"crypto/rand"
	"time"
)

// BeatMaster records that the named master node is running, forgets those that have not said so
// since the given time, and their links, and returns the names of the rest in order. The masters
// share out the polling of servers by that list.
func (tx *Tx) BeatMaster(ctx context.Context, name string, now, since time.Time) ([]string, error) {
	db := tx.db(ctx)
	err := db.Exec("INSERT INTO masters (name, beat_at) VALUES (?, ?)"+tx.dialect.overwrite("name", "beat_at"), name, now.Unix()).Error
	if err != nil {
		return nil, failed(err)
	}
	gone := db.Exec("DELETE FROM masters WHERE beat_at < ?", since.Unix())
	if err = gone.Error; err == nil && gone.RowsAffected > 0 {
		err = db.Exec(unlinkServers+" WHERE "+linkedToNoMaster, tx.revision).Error
	}
	var names []string
	if err == nil {
		err = db.Table("masters").Order("name").Pluck("name", &names).Error
	}
	return names, failed(err)
}

const linkedToNoMaster = "link_node <> '' AND link_node NOT IN (SELECT name FROM masters)"

// ForgetLinks is for a master that starts. It forgets the links that it had before, and those of
// masters that are not running, as after a restore.
func (tx *Tx) ForgetLinks(ctx context.Context, name string) error {
	return failed(tx.db(ctx).Exec(unlinkServers+" WHERE link_node = ? OR "+linkedToNoMaster, tx.revision, name).Error)
}

// TicketSecret returns the secret under which all masters sign tickets. The first to ask makes it.
func (s *Store) TicketSecret(ctx context.Context) ([]byte, error) {
	const name = "tickets"
	var secret string
	read := func(q Queries) error {
		return failed(q.db(ctx).Raw("SELECT secret FROM secrets WHERE name = ?", name).Scan(&secret).Error)
	}
	err := read(s.Queries)
	if err == nil && secret == "" {
		err = s.Write(ctx, func(tx *Tx) error {
			if err := tx.db(ctx).Exec(tx.dialect.insertOnce()+"secrets (name, secret) VALUES (?, ?)", name, rand.Text()).Error; err != nil {
				return failed(err)
			}
			return read(tx.Queries)
		})
	}
	return []byte(secret), err
}
