package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Unclaimed is an account that an import of matches has made, and that nobody has been given a key or a code for.
type Unclaimed struct {
	AccountID int64
	Name      string
	Banned    bool
	// ByGauth is set if the host lets whoever holds the name on the official master take the account.
	ByGauth bool
}

// unclaimed starts a query for unclaimed accounts a. A merge can bring one keys under other names.
func (q Queries) unclaimed(ctx context.Context) *gorm.DB {
	return q.db(ctx).Table("unclaimed_accounts u").Joins("JOIN accounts a ON a.id = u.account_id").
		Select("u.account_id, a.name, a.banned, u.by_gauth").
		Where("a.public_key = '' AND a.recovery_hash = ''").
		Where("NOT EXISTS (SELECT 1 FROM account_names n WHERE n.account_id = a.id AND n.public_key != '')")
}

// UnclaimedNamed returns the unclaimed account of that name, or NotFound.
func (q Queries) UnclaimedNamed(ctx context.Context, name model.Name) (u Unclaimed, err error) {
	err = q.unclaimed(ctx).Where("a.name_key = ?", name.Key).Take(&u).Error
	return u, found(err, "there is no unclaimed account named %s", name.Display)
}

// AllUnclaimed returns every unclaimed account.
func (q Queries) AllUnclaimed(ctx context.Context) (all []Unclaimed, err error) {
	err = q.unclaimed(ctx).Find(&all).Error
	return all, failed(err)
}

// AddUnclaimed is [Tx.AddAccounts] for accounts without a key, whose ids [Tx.BeginImport] has kept.
func (tx *Tx) AddUnclaimed(ctx context.Context, firstID int64, accounts []NewAccount, byGauth bool) error {
	if len(accounts) == 0 {
		return nil
	}
	if err := tx.insertAccounts(ctx, firstID, accounts); err != nil {
		return err
	}
	return tx.exec(ctx, "INSERT INTO unclaimed_accounts (account_id, by_gauth) SELECT id, ? FROM accounts WHERE id BETWEEN ? AND ?",
		byGauth, firstID, firstID+int64(len(accounts))-1)
}

// OpenToGauth lets the holders of these unclaimed accounts' names on the official master take them.
func (tx *Tx) OpenToGauth(ctx context.Context, accountIDs []int64) error {
	for ids := range slices.Chunk(accountIDs, idsAtOnce) {
		if err := tx.exec(ctx, "UPDATE unclaimed_accounts SET by_gauth = 1 WHERE account_id"+in(ids)); err != nil {
			return err
		}
	}
	return nil
}

// GiveFirstKey gives an unclaimed account a key, and no recovery code.
func (tx *Tx) GiveFirstKey(ctx context.Context, accountID int64, publicKey string) error {
	return tx.setOwnKey(ctx, accountID, publicKey, tx.revision)
}

// removeIdleUnclaimed deletes some unclaimed accounts that have no match, and reports whether there were any.
// It keeps those that the staff have put in a clan, banned, appointed or merged another into. Their names are free again.
func (tx *Tx) removeIdleUnclaimed(ctx context.Context, now time.Time) (bool, error) {
	var ids []int64
	err := tx.unclaimed(ctx).Select("a.id").Where("a.banned = 0 AND a.clan_id = 0").
		Where("NOT EXISTS (SELECT 1 FROM match_players p WHERE p.account_id = a.id)").
		Where("a.id NOT IN (SELECT account_id FROM admin_keys) AND a.id NOT IN (SELECT merged_into FROM account_decisions)").
		Limit(idsAtOnce).Scan(&ids).Error
	if err != nil || len(ids) == 0 {
		return false, failed(err)
	}
	statements := []sqlStatement{
		// An erasure without words has every node forget the account, and changes no text.
		statement("INSERT INTO erasures (account_id, erased_at, revision, words, log_done, match_done) SELECT id, ?, ?, '', 0, 0 FROM accounts WHERE id"+in(ids),
			now.Unix(), tx.revision),
		statement("DELETE FROM accounts WHERE id" + in(ids)),
		statement("DELETE FROM unclaimed_accounts WHERE account_id" + in(ids)),
	}
	for _, table := range erasedWithAccount {
		statements = append(statements, statement("DELETE FROM "+table+" WHERE account_id"+in(ids)))
	}
	return true, tx.execAll(ctx, statements...)
}

// MergedAccounts returns the account that each merged one is now part of.
func (q Queries) MergedAccounts(ctx context.Context) (map[int64]int64, error) {
	merged := map[int64]int64{}
	var from, into int64
	return merged, q.each(ctx, "SELECT account_id, merged_into FROM account_decisions WHERE merged_into != 0", []any{&from, &into},
		func() error { merged[from] = into; return nil })
}
