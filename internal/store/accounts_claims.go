package store

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Claim is a name that an admin has prepared for whoever brings its code.
type Claim struct {
	Name     string
	CodeHash string
}

// ClaimsLike returns the unexpired claims on name and on names that look like it.
func (q Queries) ClaimsLike(ctx context.Context, name model.Name, now time.Time) ([]Claim, error) {
	var claims []Claim
	err := q.db(ctx).Table("claims").
		Where("(name_key = ? OR skeleton = ?) AND expires_at > ?", name.Key, name.Skeleton, now.Unix()).Find(&claims).Error
	return claims, failed(err)
}

// SetClaim prepares a name for a while, in place of any earlier claim on it. It also clears expired claims.
func (tx *Tx) SetClaim(ctx context.Context, name model.Name, codeHash string, now time.Time, life time.Duration) error {
	if err := tx.db(ctx).Exec("DELETE FROM claims WHERE name_key = ? OR expires_at <= ?", name.Key, now.Unix()).Error; err != nil {
		return failed(err)
	}
	return failed(tx.db(ctx).Exec("INSERT INTO claims (name_key, name, skeleton, code_hash, expires_at) VALUES (?, ?, ?, ?, ?)",
		name.Key, name.Display, name.Skeleton, codeHash, now.Add(life).Unix()).Error)
}

// DeleteClaim removes the claim on a name, if there is one.
func (tx *Tx) DeleteClaim(ctx context.Context, name string) error {
	return failed(tx.db(ctx).Exec("DELETE FROM claims WHERE name_key = ?", model.FoldName(name)).Error)
}
