package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// A step of an erasure reads ids in spans, until it has enough rows to change or has read enough spans.
const (
	erasureSpan     = 1000
	erasureSpans    = 50
	erasureRowsEach = 200
)

// A history is a table that an erasure goes through by rising id.
type history struct {
	// table has the ids, and done is the column of erasures with the highest that is clean.
	table, done string
	// find returns the ids, among those that meet a condition, whose rows hold the erasure's words.
	find func(q Queries, ctx context.Context, e model.Erasure, ids string) ([]int64, error)
	// clean reads those rows again, since another erasure may have changed them, and takes the words out.
	clean func(tx *Tx, ctx context.Context, e model.Erasure, ids []int64) error
}

// FinishErasures takes the words of the erasures made up to a time out of the log and the matches, and then forgets them.
// It works in short transactions that record how far it is, so any node can go on with it, and several may run at once.
func (s *Store) FinishErasures(ctx context.Context, upTo time.Time) error {
	pending, err := s.erasures(ctx, fmt.Sprint("words != '' AND erased_at <= ", upTo.Unix()))
	if err != nil {
		return err
	}
	for _, e := range pending {
		for _, h := range []history{
			{"matches", "match_done", Queries.matchesToErase, (*Tx).eraseFromMatches},
			{"log_entries", "log_done", Queries.entriesToErase, (*Tx).eraseFromLog},
		} {
			for done := false; !done; {
				if done, err = s.eraseSome(ctx, e, h); err != nil {
					return err
				}
			}
		}
		err := s.Write(ctx, func(tx *Tx) error {
			return tx.execAll(ctx, statement("UPDATE erasures SET words = '', revision = ? WHERE account_id = ?", tx.revision, e.AccountID))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eraseSome takes one step through a history, and reports whether that has reached its end.
func (s *Store) eraseSome(ctx context.Context, e model.Erasure, h history) (done bool, err error) {
	reached, err := s.number(ctx, "SELECT "+h.done+" FROM erasures WHERE account_id = ?", e.AccountID)
	if err != nil {
		return false, err
	}
	last, err := s.number(ctx, "SELECT MAX(id) FROM "+h.table)
	if err != nil {
		return false, err
	}
	var ids []int64
	for spans := 0; reached < last && spans < erasureSpans && len(ids) < erasureRowsEach; spans++ {
		end := min(reached+erasureSpan, last)
		more, err := h.find(s.Queries, ctx, e, fmt.Sprintf(" BETWEEN %d AND %d", reached+1, end))
		if err != nil {
			return false, err
		}
		ids, reached = append(ids, more...), end
	}
	return reached >= last, s.Write(ctx, func(tx *Tx) error {
		if err := h.clean(tx, ctx, e, ids); err != nil {
			return err
		}
		return tx.execAll(ctx, statement("UPDATE erasures SET "+h.done+" = ? WHERE account_id = ? AND "+h.done+" < ?", reached, e.AccountID, reached))
	})
}

// eachEntryToErase visits the log entries that hold the words, as they are without them.
func (q Queries) eachEntryToErase(ctx context.Context, e model.Erasure, ids string, visit func(model.LogEntry)) error {
	var (
		entry         model.LogEntry
		event, params string
	)
	return q.each(ctx, "SELECT id, event, actor_id, actor, target_id, target, params FROM log_entries "+
		"WHERE id"+ids+" AND (params != '' OR actor != '' OR target != '')",
		[]any{&entry.ID, &event, &entry.ActorID, &entry.Actor, &entry.TargetID, &entry.Target, &params}, func() error {
			entry.Event, entry.Params = model.LogEvent(event), decodeParams(params)
			if clean, changed := e.Entry(entry); changed {
				visit(clean)
			}
			return nil
		})
}

func (q Queries) entriesToErase(ctx context.Context, e model.Erasure, ids string) (found []int64, err error) {
	err = q.eachEntryToErase(ctx, e, ids, func(entry model.LogEntry) { found = append(found, entry.ID) })
	return found, err
}

func (tx *Tx) eraseFromLog(ctx context.Context, e model.Erasure, ids []int64) error {
	var statements []sqlStatement
	err := tx.eachEntryToErase(ctx, e, in(ids), func(entry model.LogEntry) {
		statements = append(statements, statement("UPDATE log_entries SET actor = ?, target = ?, params = ? WHERE id = ?",
			entry.Actor, entry.Target, encodeParams(entry.Params), entry.ID))
	})
	if err != nil {
		return err
	}
	return tx.execAll(ctx, statements...)
}

// eachRowToErase visits the account's rows in matches, and those of guests whose nicknames hold the words.
func (q Queries) eachRowToErase(ctx context.Context, e model.Erasure, ids string, visit func(matchID, place int64)) error {
	var (
		matchID, place, accountID int64
		nick                      string
	)
	query := fmt.Sprintf("SELECT match_id, place, account_id, nick FROM match_players%s WHERE account_id IN (0, %d) AND match_id%s AND bot = 0 AND nick != ''",
		q.dialect.useIndex("match_players_account"), e.AccountID, ids)
	return q.each(ctx, query, []any{&matchID, &place, &accountID, &nick}, func() error {
		if accountID != 0 || e.Nick(nick) != nick {
			visit(matchID, place)
		}
		return nil
	})
}

func (q Queries) matchesToErase(ctx context.Context, e model.Erasure, ids string) (found []int64, err error) {
	err = q.eachRowToErase(ctx, e, ids, func(matchID, _ int64) { found = append(found, matchID) })
	return found, err
}

func (tx *Tx) eraseFromMatches(ctx context.Context, e model.Erasure, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	var statements []sqlStatement
	err := tx.eachRowToErase(ctx, e, in(ids), func(matchID, place int64) {
		statements = append(statements, statement("UPDATE match_players SET nick = ? WHERE match_id = ? AND place = ?", model.Erased, matchID, place))
	})
	if err != nil {
		return err
	}
	var (
		id   int64
		body []byte
	)
	err = tx.each(ctx, "SELECT match_id, body FROM match_records WHERE match_id"+in(ids), []any{&id, &body}, func() error {
		var rec record.Record
		if rec.UnmarshalBinary(body) != nil {
			return nil //nolint:nilerr // No page can show a damaged record, and it must not hold up the rest, or every backup.
		}
		e.Record(&rec)
		clean, err := rec.MarshalBinary()
		statements = append(statements, statement("UPDATE match_records SET body = ? WHERE match_id = ?", clean, id))
		return err
	})
	if err != nil {
		return err
	}
	return tx.execAll(ctx, statements...)
}

// finishErasuresAt is [Store.FinishErasures] for a backup, which neither upgrades a database nor writes to it without need.
func finishErasuresAt(ctx context.Context, e engine, location string) error {
	var schema, pending int
	// Whatever keeps the version from being read, the backup meets it next, and explains it.
	if e.reader.QueryRowContext(ctx, "SELECT MAX(version_id) FROM goose_db_version").Scan(&schema) != nil || schema != len(migrations) {
		return nil //nolint:nilerr // See above.
	}
	if err := e.reader.QueryRowContext(ctx, "SELECT COUNT(*) FROM erasures WHERE words != ''").Scan(&pending); err != nil || pending == 0 {
		return failed(err)
	}
	s, err := Open(ctx, location)
	if err != nil {
		return err
	}
	const anyClock = 24 * time.Hour // Another node's may be ahead.
	return errors.Join(s.FinishErasures(ctx, time.Now().Add(anyClock)), s.Close())
}
