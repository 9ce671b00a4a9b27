package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// An import is written in many short transactions, during which its matches are part of nothing. One more makes it whole.

// importLease is how long an import may write nothing before it is taken for dead.
const importLease = 20 * time.Second

// Imports returns all imports but those that have been removed, oldest first.
func (q Queries) Imports(ctx context.Context) (imports []model.Import, err error) {
	var (
		one model.Import
		at  int64
	)
	err = q.each(ctx, "SELECT id, state, file, imported_at, first_match, matches FROM imports ORDER BY id",
		[]any{&one.ID, &one.State, &one.File, &at, &one.FirstMatch, &one.Matches}, func() error {
			one.At = model.UnixTime(at)
			imports = append(imports, one)
			return nil
		})
	return imports, err
}

// BeginImport stores a new import, and keeps ids for its matches and for the accounts that it will make.
func (tx *Tx) BeginImport(ctx context.Context, file string, matches, accounts int, now time.Time) (begun model.Import, firstAccount int64, err error) {
	const maxFileName = 100
	begun = model.Import{State: model.ImportWriting, File: clip(file, maxFileName), At: now, Matches: int64(matches)}
	if begun.ID, err = tx.newIDs(ctx, "imports", 1); err != nil {
		return begun, 0, err
	}
	if begun.FirstMatch, err = tx.newIDs(ctx, "matches", matches); err != nil {
		return begun, 0, err
	}
	if firstAccount, err = tx.newIDs(ctx, "accounts", accounts); err != nil {
		return begun, 0, err
	}
	return begun, firstAccount, tx.exec(ctx, "INSERT INTO imports (id, state, file, imported_at, first_match, matches, heartbeat) VALUES (?, ?, ?, ?, ?, ?, ?)",
		begun.ID, begun.State, begun.File, now.Unix(), begun.FirstMatch, begun.Matches, now.Unix())
}

// AddImportedMatches stores some matches of an import that is being written. They have their ids already.
func (tx *Tx) AddImportedMatches(ctx context.Context, importID int64, matches []*model.Match, now time.Time) error {
	if err := tx.advanceImport(ctx, importID, model.ImportWriting, now); err != nil {
		return err
	}
	return tx.withLargeCache(ctx, func() error { return tx.insertNumbered(ctx, matches) })
}

// withLargeCache lets SQLite hold the whole index by account of a million matches while write runs.
// Otherwise it would write a page out and read another in for nearly every row.
func (tx *Tx) withLargeCache(ctx context.Context, write func() error) error {
	if tx.dialect != dialectSQLite {
		return write()
	}
	const kibibytes = 160 << 10
	usual, err := tx.number(ctx, "PRAGMA cache_size")
	if err == nil {
		err = tx.exec(ctx, fmt.Sprint("PRAGMA cache_size = ", -kibibytes))
	}
	if err != nil {
		return err
	}
	return errors.Join(write(), tx.exec(ctx, fmt.Sprint("PRAGMA cache_size = ", usual)))
}

// FinishImport makes an import's matches part of history. Totals and ratings are then due to be rebuilt.
func (tx *Tx) FinishImport(ctx context.Context, importID int64, now time.Time) error {
	if err := tx.advanceImport(ctx, importID, model.ImportWhole, now); err != nil {
		return err
	}
	return tx.RequestRebuild(ctx)
}

// advanceImport sets the state of an import that is being written, or returns Conflict if it has been given up.
func (tx *Tx) advanceImport(ctx context.Context, id int64, state model.ImportState, now time.Time) error {
	writing, err := tx.number(ctx, "SELECT COUNT(*) FROM imports WHERE id = ? AND state = ?", id, model.ImportWriting)
	if err != nil {
		return err
	}
	if writing == 0 {
		return model.Errorf(model.Conflict, "the import stood still for over %.0f seconds, and was given up: run it again", importLease.Seconds())
	}
	return tx.exec(ctx, "UPDATE imports SET state = ?, heartbeat = ? WHERE id = ?", state, now.Unix(), id)
}

// AbandonImport gives up an import, unless it is whole.
func (tx *Tx) AbandonImport(ctx context.Context, id int64) error {
	return tx.exec(ctx, "UPDATE imports SET state = ? WHERE id = ? AND state = ?", model.ImportDropped, id, model.ImportWriting)
}

// TakeBackImport takes a whole import out of history, and returns it. Totals and ratings are then due to be rebuilt.
// It returns NotFound, or Conflict while an event has one of the matches, or another import is being written,
// which may lean on this one's matches and accounts.
func (tx *Tx) TakeBackImport(ctx context.Context, id int64, now time.Time) (taken model.Import, err error) {
	if err := tx.exec(ctx, "UPDATE imports SET state = ? WHERE "+writerDied(now), model.ImportDropped); err != nil {
		return taken, err
	}
	imports, err := tx.Imports(ctx)
	if err != nil {
		return taken, err
	}
	for _, one := range imports {
		if one.State == model.ImportWriting {
			return taken, model.Errorf(model.Conflict, "an import is under way: try again when it has ended")
		}
		if one.ID == id && one.State == model.ImportWhole {
			taken = one
		}
	}
	if taken.ID == 0 {
		return taken, model.Errorf(model.NotFound, "there is no import %d", id)
	}
	attached, err := tx.number(ctx, "SELECT MIN(match_id) FROM tournament_games WHERE match_id >= ? AND match_id < ?", taken.FirstMatch, taken.FirstMatch+taken.Matches)
	if err != nil {
		return taken, err
	}
	if attached != 0 {
		return taken, model.Errorf(model.Conflict, "match %d of this import is a game of an event: have its organiser detach it first", attached)
	}
	if err := tx.exec(ctx, "UPDATE imports SET state = ? WHERE id = ?", model.ImportDropped, id); err != nil {
		return taken, err
	}
	return taken, tx.RequestRebuild(ctx)
}

// ImportToRemove returns the id of an import that has been dropped, or whose writer has died, or 0.
func (q Queries) ImportToRemove(ctx context.Context, now time.Time) (int64, error) {
	return q.number(ctx, "SELECT MIN(id) FROM imports WHERE state = ? OR "+writerDied(now), model.ImportDropped)
}

// writerDied spells the condition that an import's lease is over. A heartbeat far ahead is from a wrong clock, and holds nothing up.
func writerDied(now time.Time) string {
	return fmt.Sprintf("state = %d AND heartbeat NOT BETWEEN %d AND %d", model.ImportWriting, now.Add(-importLease).Unix(), now.Add(importLease).Unix())
}

// RemoveSomeOfImport takes one step, short enough to hold up no other writer, in removing what [Queries.ImportToRemove]
// finds: its matches, then the unclaimed accounts that are left without any, and then the import itself.
// The generation in use must not hold the matches.
func (tx *Tx) RemoveSomeOfImport(ctx context.Context, now time.Time) error {
	const atOnce = 2000
	id, err := tx.ImportToRemove(ctx, now)
	if err != nil || id == 0 {
		return err
	}
	if err := tx.AbandonImport(ctx, id); err != nil {
		return err
	}
	var ids []int64
	if err := tx.db(ctx).Table("matches").Where("import_id = ?", id).Order("id").Limit(atOnce).Pluck("id", &ids).Error; err != nil {
		return failed(err)
	}
	if len(ids) > 0 {
		return tx.execAll(ctx, statement("DELETE FROM match_players WHERE match_id"+among(ids)), statement("DELETE FROM matches WHERE id"+among(ids)))
	}
	if removed, err := tx.removeIdleUnclaimed(ctx, now); err != nil || removed {
		return err
	}
	return tx.exec(ctx, "DELETE FROM imports WHERE id = ?", id)
}

// MatchesBetween returns the ids of history's matches that ended from one Unix time to another, in order.
func (q Queries) MatchesBetween(ctx context.Context, from, to int64) ([]int64, error) {
	return q.idsInOrder(ctx, fmt.Sprintf("matches m WHERE m.ended_at BETWEEN %d AND %d AND %s", from, to, inHistory))
}

// LiveArrivals returns the rising ids of all live matches, and when each arrived in Unix seconds.
func (q Queries) LiveArrivals(ctx context.Context) (ids, times []int64, err error) {
	var id, at int64
	err = q.each(ctx, "SELECT id, received_at FROM matches WHERE import_id = 0 ORDER BY id", []any{&id, &at}, func() error {
		ids, times = append(ids, id), append(times, at)
		return nil
	})
	return ids, times, err
}
