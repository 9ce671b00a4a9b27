package store

import (
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
)

// logMigrationBatch is how many entries are held in memory at once, and on MySQL how many share a commit.
const logMigrationBatch = 500

// migrateLog turns each entry's sentence into an event with ids and parameters. An entry without an
// event is still to do, so a run that was killed, or one on another node, picks up where it is needed.
func migrateLog(m *migrator) {
	for _, column := range []string{"event VARBINARY(32)", "server_id BIGINT", "match_id BIGINT"} {
		m.addColumn("log_entries", column)
	}
	m.alter("ALTER TABLE log_entries RENAME COLUMN body TO params", unknownColumn)

	// Two nodes that write the same batch may abort one another. Both write the same values.
	rivals := retry.Policy{Patience: writePatience, MaxPause: maxRetryPause, Retryable: func(err error) bool { return mysqlCode(err) == deadlock }}
	for after := int64(0); m.err == nil; {
		var entries []model.LogEntry
		if entries, m.err = readSentences(m, after); len(entries) == 0 || m.err != nil {
			return
		}
		m.err = rivals.Do(m.ctx, func() error { return writeEvents(m, entries) })
		after = entries[len(entries)-1].ID
	}
}

// readSentences returns the next entries that have no event, converted.
func readSentences(m *migrator, after int64) ([]model.LogEntry, error) {
	rows, err := m.tx.QueryContext(m.ctx,
		`SELECT e.id, e.logged_at, e.kind, e.actor_id, e.actor, e.target_id, e.target, e.clan_id, e.clan, e.params,
			COALESCE(a.name, ''), COALESCE(t.name, ''), COALESCE(c.tag, '') FROM log_entries e
		LEFT JOIN accounts a ON a.id = e.actor_id LEFT JOIN accounts t ON t.id = e.target_id LEFT JOIN clans c ON c.id = e.clan_id
		WHERE e.id > ? AND e.event = '' ORDER BY e.id LIMIT ?`, after, logMigrationBatch)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []model.LogEntry
	for rows.Next() {
		var (
			e                         model.LogEntry
			at                        int64
			text, actor, target, clan string
		)
		if err := rows.Scan(&e.ID, &at, &e.Kind, &e.ActorID, &e.Actor, &e.TargetID, &e.Target, &e.ClanID, &e.Clan, &text, &actor, &target, &clan); err != nil {
			return nil, err
		}
		e = e.WithText(text)
		e.At, e.Actor, e.Target, e.Clan = time.Unix(at, 0), unlessCurrent(e.Actor, actor), unlessCurrent(e.Target, target), unlessCurrent(e.Clan, clan)
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

// unlessCurrent drops a name that the id beside it stands for. Any other is kept as text:
// schema 4 gave the id of a deleted account or clan to the next one.
func unlessCurrent(name, today string) string {
	if name == today {
		return ""
	}
	return name
}

// writeEvents updates many rows with one statement, by inserting them over themselves.
// On MySQL each statement commits by itself, since changing the table has ended the transaction.
func writeEvents(m *migrator, entries []model.LogEntry) error {
	const columns = "id, logged_at, kind, actor_id, target_id, clan_id, event, actor, target, clan, server_id, match_id, params"
	tail := m.overwrite("id", "event", "actor", "target", "clan", "server_id", "match_id", "params")
	row := ",(" + strings.Repeat("?,", strings.Count(columns, ",")) + "?)"
	atOnce := len(entries)
	if m.dialect == dialectSQLite {
		atOnce = sqliteInsertRows
	}
	for batch := range slices.Chunk(entries, atOnce) {
		var values []any
		for _, e := range batch {
			values = append(values, e.ID, e.At.Unix(), string(e.Kind), e.ActorID, e.TargetID, e.ClanID,
				string(e.Event), e.Actor, e.Target, e.Clan, e.ServerID, e.MatchID, encodeParams(e.Params))
		}
		statement := "INSERT INTO log_entries (" + columns + ") VALUES " + strings.Repeat(row, len(batch))[1:] + tail
		if _, err := m.tx.ExecContext(m.ctx, statement, values...); err != nil {
			return err
		}
	}
	return nil
}
