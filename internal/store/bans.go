package store

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// SetBanEnd stores when an account's ban ends. The zero time means never.
func (tx *Tx) SetBanEnd(ctx context.Context, accountID int64, end time.Time) error {
	if err := tx.exec(ctx, "DELETE FROM ban_ends WHERE account_id = ?", accountID); err != nil || end.IsZero() {
		return err
	}
	return tx.exec(ctx, "INSERT INTO ban_ends (account_id, ends_at) VALUES (?, ?)", accountID, end.Unix())
}

// EndedBans returns the accounts whose ban has reached its end.
func (q Queries) EndedBans(ctx context.Context, now time.Time) (accountIDs []int64, err error) {
	err = q.db(ctx).Table("ban_ends").Where("ends_at <= ?", now.Unix()).Pluck("account_id", &accountIDs).Error
	return accountIDs, failed(err)
}

// BanOf returns the terms of a banned account's ban.
func (q Queries) BanOf(ctx context.Context, a model.Account) (model.Ban, error) {
	end, err := q.number(ctx, "SELECT ends_at FROM ban_ends WHERE account_id = ?", a.ID)
	if err != nil {
		return model.Ban{}, err
	}
	cheated, err := q.number(ctx, "SELECT cheated FROM account_decisions WHERE account_id = ?", a.ID)
	return model.Ban{Name: a.Name, EndsAt: fromMillis(1000 * end), Cheating: cheated != 0}, err
}

// IsStaff reports whether an account has an admin key.
func (q Queries) IsStaff(ctx context.Context, accountID int64) (bool, error) {
	keys, err := q.number(ctx, "SELECT COUNT(*) FROM admin_keys WHERE account_id = ? AND account_id <> 0", accountID)
	return keys > 0, err
}
