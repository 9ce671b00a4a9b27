package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/pickup"
)

// StandingWishes counts the wishes for a duel that are not over.
func (q Queries) StandingWishes(ctx context.Context) (int64, error) {
	return q.number(ctx, "SELECT COUNT(*) FROM game_wishes WHERE standing = 1")
}

// Wishes returns the wishes for a duel that stand or have changed lately, and one account's whatever its age.
func (q Queries) Wishes(ctx context.Context, now time.Time, accountID int64) (wishes []*pickup.Wish, err error) {
	var (
		id         int64
		name, text string
	)
	query := fmt.Sprintf(`SELECT w.account_id, COALESCE(a.name, ''), w.wish FROM game_wishes w LEFT JOIN accounts a ON a.id = w.account_id AND a.banned = 0
		WHERE w.standing = 1 OR w.changed_at >= %d OR w.account_id = %d ORDER BY w.account_id`, now.Add(-pickup.Recent).Unix(), accountID)
	err = q.each(ctx, query, []any{&id, &name, &text}, func() error {
		w := &pickup.Wish{AccountID: id, Name: name}
		if err := json.Unmarshal([]byte(text), w); err != nil {
			return fmt.Errorf("read the row of account %d in game_wishes: %w", id, err)
		}
		wishes = append(wishes, w)
		return nil
	})
	return wishes, err
}

// SaveWishes stores wishes in place of their accounts' last, and forgets those that nothing depends on any more.
func (tx *Tx) SaveWishes(ctx context.Context, wishes []*pickup.Wish, now time.Time) error {
	if err := tx.exec(ctx, "DELETE FROM game_wishes WHERE changed_at < ?", now.Add(-pickup.Memory).Unix()); err != nil {
		return err
	}
	rows := tx.bulkInsert(ctx, "game_wishes", "account_id, standing, changed_at, wish", tx.dialect.overwrite("account_id", "standing", "changed_at", "wish"))
	for _, w := range wishes {
		text, err := json.Marshal(w)
		if err != nil {
			return fmt.Errorf("encode a wish: %w", err)
		}
		rows.add(w.AccountID, w.State != pickup.Over, now.Unix(), string(text))
	}
	return rows.close()
}
