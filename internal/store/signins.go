package store

import "context"

// RecoveryHash returns the hash of an account's recovery code, or "" if there is none.
func (q Queries) RecoveryHash(ctx context.Context, accountID int64) (hash string, err error) {
	err = q.db(ctx).Raw("SELECT recovery_hash FROM accounts WHERE id = ?", accountID).Scan(&hash).Error
	return hash, failed(err)
}
