package store

import (
	"context"
	"fmt"
)

// Generation numbers one whole set of figures: the verdicts, ratings, totals and summaries that
// follow from the matches. A rebuild makes a new one beside the one in use.
type Generation int64

// Figures is the state of the generations.
type Figures struct {
	// Generation is the one in use, or 0 before the first. It follows version Rules of the rules,
	// and holds the live matches up to the id Entered, and the imports that were whole when it was built.
	// None of those has a higher id.
	Generation Generation
	Rules      int
	Entered    int64
	// Oldest is the oldest generation that can still be read. One that has been replaced stays
	// until SweepAt, in Unix seconds, so that every node has time to move on.
	Oldest  Generation
	SweepAt int64

	// WantedRules is the highest version of the rules that any node has brought.
	WantedRules int
	// Requests counts the calls for a rebuild. The generation in use reflects the first Answered of them.
	Requests, Answered int64
	// Building is the generation that a rebuild is making, or 0. Heartbeat is when that last showed
	// life, in Unix seconds, and Progress how far it had come on the way from 0 to LastMatch.
	Building            Generation
	Heartbeat, Progress int64

	// LastMatch is the highest id of a match, and LastLive that of one which is not imported.
	LastMatch int64 `gorm:"->"`
	LastLive  int64 `gorm:"->"`
}

// Outdated reports whether a rebuild is due or under way.
func (f Figures) Outdated() bool { return f.Answered != f.Requests }

// Figures returns the state of the generations.
func (q Queries) Figures(ctx context.Context) (Figures, error) {
	var f Figures
	err := q.db(ctx).Raw("SELECT figures.*, COALESCE((SELECT MAX(id) FROM matches), 0) AS last_match, " +
		"COALESCE((SELECT MAX(id) FROM matches WHERE import_id = 0), 0) AS last_live FROM figures").Scan(&f).Error
	return f, failed(err)
}

// SaveFigures stores a state that was read in this transaction.
func (tx *Tx) SaveFigures(ctx context.Context, f Figures) error {
	return failed(tx.db(ctx).Table("figures").Where("id = 1").Select("*").Updates(&f).Error)
}

// RequestRebuild asks for all figures to be worked out again. A rebuild that is under way starts over.
func (tx *Tx) RequestRebuild(ctx context.Context) error {
	return failed(tx.db(ctx).Exec("UPDATE figures SET requests = requests + 1, building = 0, heartbeat = 0, progress = 0").Error)
}

// sweptAtOnce is few enough rows of the usual size to hold up no other writer.
const sweptAtOnce = 4000

// generationTables are those whose key is generation and then a number, with the name of that number.
var generationTables = [...]struct {
	name, id string
	atOnce   int
}{
	{"verdicts", "match_id", sweptAtOnce}, {"summaries", "id", sweptAtOnce}, {"pairings", "pairing", sweptAtOnce},
	{"player_totals", "account_id", sweptAtOnce}, {"player_ratings", "account_id", sweptAtOnce},
	{"clan_totals", "clan_id", sweptAtOnce}, {"clan_ratings", "clan_id", sweptAtOnce}, {"match_packs", "number", 20},
}

// Sweep deletes some rows of the generations that are neither in use nor being built, and reports whether none is left.
func (tx *Tx) Sweep(ctx context.Context, f Figures) (done bool, err error) {
	for _, t := range generationTables {
		unused, err := tx.unusedGeneration(ctx, t.name, f)
		if err != nil {
			return false, err
		}
		if unused == 0 {
			continue
		}
		rows := fmt.Sprintf(" FROM %s WHERE generation = %d", t.name, unused)
		var stop []int64
		if err := tx.db(ctx).Raw("SELECT "+t.id+rows+" ORDER BY "+t.id+" LIMIT 1 OFFSET ?", t.atOnce).Scan(&stop).Error; err != nil {
			return false, failed(err)
		}
		if len(stop) > 0 {
			rows += fmt.Sprintf(" AND %s <= %d", t.id, stop[0])
		}
		return false, failed(tx.db(ctx).Exec("DELETE" + rows).Error)
	}
	return true, nil
}

// unusedGeneration returns the lowest generation in a table that is neither in use nor being built, or 0.
func (tx *Tx) unusedGeneration(ctx context.Context, table string, f Figures) (Generation, error) {
	for after := Generation(0); ; {
		next, err := tx.number(ctx, "SELECT MIN(generation) FROM "+table+" WHERE generation > ?", after)
		if after = Generation(next); err != nil || after == 0 || after != f.Generation && after != f.Building {
			return after, err
		}
	}
}
