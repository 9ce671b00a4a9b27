package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Ownership returns who owns a server, or NotFound.
func (q Queries) Ownership(ctx context.Context, serverID int64) (model.Ownership, error) {
	found, err := q.ownerships(ctx, fmt.Sprint("o.server_id = ", serverID))
	switch {
	case err != nil:
		return model.Ownership{}, err
	case len(found) == 0:
		return model.Ownership{}, model.Errorf(model.NotFound, "server %d has no owner", serverID)
	}
	return found[0], nil
}

// OwnedBy returns an account's servers, in order of id.
func (q Queries) OwnedBy(ctx context.Context, accountID int64) ([]model.Ownership, error) {
	return q.ownerships(ctx, fmt.Sprintf("o.account_id = %d ORDER BY o.server_id", accountID))
}

// RankRequests returns the unranked servers whose owners wait for a rank, longest first.
func (q Queries) RankRequests(ctx context.Context) ([]model.Ownership, error) {
	return q.ownerships(ctx, "o.rank_asked_at <> 0 AND s.ranked = 0 AND a.banned = 0 ORDER BY o.rank_asked_at, o.server_id")
}

func (q Queries) ownerships(ctx context.Context, condition string) (found []model.Ownership, err error) {
	var o model.Ownership
	var askedAt int64
	query := `SELECT s.id, s.name, a.id, a.name, o.rank_asked_at, o.rank_note
		FROM server_owners o JOIN servers s ON s.id = o.server_id JOIN accounts a ON a.id = o.account_id WHERE ` + condition
	err = q.each(ctx, query, []any{&o.ServerID, &o.ServerName, &o.AccountID, &o.Owner, &askedAt, &o.RankNote}, func() error {
		o.RankAskedAt = fromMillis(1000 * askedAt)
		found = append(found, o)
		return nil
	})
	return found, err
}

// SetOwner gives a server an owner, or none for the id 0. That ends its request for a rank, and all codes to claim it.
func (tx *Tx) SetOwner(ctx context.Context, serverID, accountID int64) error {
	if err := tx.exec(ctx, "DELETE FROM owner_codes WHERE server_id = ?", serverID); err != nil {
		return err
	}
	if err := tx.exec(ctx, "DELETE FROM server_owners WHERE server_id = ?", serverID); err != nil || accountID == 0 {
		return err
	}
	return tx.exec(ctx, "INSERT INTO server_owners (server_id, account_id, rank_asked_at, rank_note) VALUES (?, ?, 0, '')", serverID, accountID)
}

// SetRankRequest stores an owner's request for a rank. The zero time ends it.
func (tx *Tx) SetRankRequest(ctx context.Context, serverID int64, at time.Time, note string) error {
	return tx.exec(ctx, "UPDATE server_owners SET rank_asked_at = ?, rank_note = ? WHERE server_id = ?", toMillis(at)/1000, note, serverID)
}

// OwnerCode is a player's request for a code in a server's log. An account has one at a time.
type OwnerCode struct {
	AccountID, ServerID int64
	// Name is the account's.
	Name string
	// CodeHash is empty until the master that has the server's link has made the code.
	CodeHash string
}

// AskOwnerCode stores a request for a code, in place of the account's last.
func (tx *Tx) AskOwnerCode(ctx context.Context, accountID, serverID int64, now time.Time, life time.Duration) error {
	if err := tx.exec(ctx, "DELETE FROM owner_codes WHERE account_id = ? OR expires_at <= ?", accountID, now.Unix()); err != nil {
		return err
	}
	return tx.exec(ctx, "INSERT INTO owner_codes (account_id, server_id, code_hash, expires_at) VALUES (?, ?, '', ?)", accountID, serverID, now.Add(life).Unix())
}

// OwnerCodes returns the requests that have not expired.
func (q Queries) OwnerCodes(ctx context.Context, now time.Time) (codes []OwnerCode, err error) {
	err = q.db(ctx).Table("owner_codes c").Joins("JOIN accounts a ON a.id = c.account_id").
		Select("c.account_id, c.server_id, a.name, c.code_hash").Where("c.expires_at > ?", now.Unix()).Scan(&codes).Error
	return codes, failed(err)
}

// FillOwnerCode stores the hash of a request's code, and reports whether the request was still waiting for one.
func (tx *Tx) FillOwnerCode(ctx context.Context, c OwnerCode) (bool, error) {
	result := tx.db(ctx).Exec("UPDATE owner_codes SET code_hash = ? WHERE account_id = ? AND server_id = ? AND code_hash = ''", c.CodeHash, c.AccountID, c.ServerID)
	return result.RowsAffected > 0, failed(result.Error)
}
