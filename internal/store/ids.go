package store

import "context"

// newIDs takes n ids of a table, and returns the first. They follow the order of commits, unlike
// auto-increment on a cluster, and none is given out again, even if its row is deleted.
func (tx *Tx) newIDs(ctx context.Context, table string, n int) (first int64, err error) {
	if n == 0 {
		return 0, nil
	}
	// A host may have added rows by hand.
	last, err := tx.number(ctx,
		"SELECT MAX(id) FROM (SELECT last_id AS id FROM last_ids WHERE name = ? UNION ALL SELECT MAX(id) FROM "+table+") AS used", table)
	if err != nil {
		return 0, err
	}
	err = tx.db(ctx).Exec("INSERT INTO last_ids (name, last_id) VALUES (?, ?)"+tx.dialect.overwrite("name", "last_id"), table, last+int64(n)).Error
	return last + 1, failed(err)
}
