package store

import "context"

// Tally is the state of the totals and ratings that are derived from the matches.
type Tally struct {
	// Shelf is the set of sheets in use. A recomputation fills the other and then swaps them.
	Shelf Shelf
	// Wanted counts the changes to which matches count; the sheets reflect the first Built of them.
	Wanted, Built int64
	// Builder is the revision at which the latest recomputation began, or 0 if none has since Wanted rose.
	Builder int64
	// Heartbeat is when it last showed life, in Unix seconds, and Progress the last match it had read.
	Heartbeat, Progress int64
	// LastMatch is the newest match. The sheets in use include it.
	LastMatch int64 `gorm:"->"`
}

// Stale reports whether a recomputation is due or under way.
func (t Tally) Stale() bool { return t.Built != t.Wanted }

// Tally returns the state of the totals and ratings.
func (q Queries) Tally(ctx context.Context) (Tally, error) {
	var t Tally
	err := q.db(ctx).Raw("SELECT tally.*, COALESCE((SELECT MAX(id) FROM matches), 0) AS last_match FROM tally").Scan(&t).Error
	return t, failed(err)
}

// SaveTally stores a state that was read in this transaction.
func (tx *Tx) SaveTally(ctx context.Context, t Tally) error {
	return failed(tx.db(ctx).Table("tally").Where("id = 1").Select("*").Updates(&t).Error)
}

// RequestRebuild asks for all totals and ratings to be recomputed. It ends any recomputation under way.
func (tx *Tx) RequestRebuild(ctx context.Context) error {
	return failed(tx.db(ctx).Exec("UPDATE tally SET wanted = wanted + 1, builder = 0, heartbeat = 0, progress = 0").Error)
}

// Shelf is one of the two sets of sheets.
type Shelf uint8

// Other returns the shelf that s is not.
func (s Shelf) Other() Shelf { return 1 - s }
