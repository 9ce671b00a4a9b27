package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// MergeAccounts deletes one account, and gives another its matches, names, keys, servers and log entries.
// The matches go on naming the first: figures follow a [model.Decision], and are then due to be rebuilt.
func (tx *Tx) MergeAccounts(ctx context.Context, from, into int64, now time.Time) error {
	if err := tx.mergeMatches(ctx, from, into); err != nil {
		return err
	}
	if err := tx.mergeInTournaments(ctx, from, into, now); err != nil {
		return err
	}
	if err := tx.MoveNames(ctx, from, into, now); err != nil {
		return err
	}
	statements := []sqlStatement{statement("UPDATE hidings SET subject_id = ?, revision = ? WHERE kind = 'name' AND subject_id = ?", into, tx.revision, from)}
	for _, moved := range [...]struct{ table, column string }{
		{"log_entries", "actor_id"}, {"log_entries", "target_id"},
		{"complaints", "reporter_id"}, {"complaints", "about_id"}, {"server_owners", "account_id"},
	} {
		statements = append(statements, statement(fmt.Sprintf("UPDATE %s SET %s = ? WHERE %[2]s = ?", moved.table, moved.column), into, from))
	}
	if err := tx.execAll(ctx, statements...); err != nil {
		return err
	}
	// An erasure without words has every node forget the account, and changes no text.
	return tx.Erase(ctx, model.Erasure{AccountID: from, At: now}, nil)
}

// eraseFromModeration deletes the reports by and about an account and its hidden names, takes its words
// out of what else waits for the staff, and extends the erasure to the accounts that were merged into it.
func (tx *Tx) eraseFromModeration(ctx context.Context, e model.Erasure) error {
	statements := []sqlStatement{
		statement("DELETE FROM hidings WHERE kind = 'name' AND subject_id = ?", e.AccountID),
		statement("DELETE FROM complaints WHERE reporter_id = ? OR about_id = ?", e.AccountID, e.AccountID),
	}
	var id int64
	var about, text string
	err := tx.each(ctx, "SELECT id, about, body FROM complaints", []any{&id, &about, &text}, func() error {
		if e.Nick(about) != about || e.Text(text) != text {
			statements = append(statements, statement("UPDATE complaints SET about = ?, body = ? WHERE id = ?", clip(e.Nick(about), 64), e.Text(text), id))
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = tx.each(ctx, "SELECT server_id, rank_note FROM server_owners WHERE rank_note != ''", []any{&id, &text}, func() error {
		statements = append(statements, statement("UPDATE server_owners SET rank_note = ? WHERE server_id = ?", e.Text(text), id))
		return nil
	})
	if err != nil {
		return err
	}
	err = tx.each(ctx, fmt.Sprint("SELECT account_id FROM account_decisions WHERE merged_into = ", e.AccountID), []any{&id}, func() error {
		merged := e
		merged.AccountID = id
		words, err := json.Marshal(merged)
		statements = append(statements, statement("UPDATE erasures SET words = ?, erased_at = ?, revision = ? WHERE account_id = ?", string(words), e.At.Unix(), tx.revision, id))
		return err
	})
	if err != nil {
		return err
	}
	return tx.execAll(ctx, statements...)
}
