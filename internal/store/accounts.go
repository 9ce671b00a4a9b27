package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// accountRow is a row of accounts, with its clan's tag when it is read.
type accountRow struct {
	ID                      int64 `gorm:"autoIncrement:false"`
	Name, NameKey, Skeleton string
	PublicKey, RecoveryHash string
	Banned                  bool
	JoinedAt, BannedAt      int64
	ClanID, ClanJoinedAt    int64
	KeyRevision, Revision   int64
	ClanTag                 string `gorm:"->"`
}

func (r accountRow) account() model.Account {
	a := model.Account{ID: r.ID, Name: r.Name, Banned: r.Banned, JoinedAt: time.Unix(r.JoinedAt, 0).UTC()}
	if r.ClanID != 0 {
		a.ClanID, a.ClanTag, a.ClanJoinedAt = r.ClanID, r.ClanTag, time.Unix(r.ClanJoinedAt, 0).UTC()
	}
	return a
}

// accounts starts a query for accounts a, which reads no secrets but those named.
// The members of a deleted clan read as being in none.
func (q Queries) accounts(ctx context.Context, secrets ...string) *gorm.DB {
	columns := []string{"a.id, a.name, a.banned, a.joined_at, COALESCE(c.id, 0) AS clan_id, a.clan_joined_at, COALESCE(c.tag, '') AS clan_tag"}
	return q.db(ctx).Table("accounts a").Joins("LEFT JOIN clans c ON c.id = a.clan_id").Select(append(columns, secrets...))
}

func (q Queries) accountNamed(ctx context.Context, name string, secrets ...string) (accountRow, error) {
	var row accountRow
	err := q.accounts(ctx, secrets...).Where("a.name_key = ?", model.FoldName(name)).Take(&row).Error
	return row, found(err, "there is no account named %s", name)
}

// AccountByName returns the account with that name, ignoring case, or NotFound.
func (q Queries) AccountByName(ctx context.Context, name string) (model.Account, error) {
	row, err := q.accountNamed(ctx, name)
	return row.account(), err
}

// AccountsByID returns those of the accounts that exist, by id.
func (q Queries) AccountsByID(ctx context.Context, ids []int64) (map[int64]model.Account, error) {
	accounts := make(map[int64]model.Account, len(ids))
	if len(ids) == 0 {
		return accounts, nil
	}
	var rows []accountRow
	if err := q.accounts(ctx).Where("a.id" + in(ids)).Find(&rows).Error; err != nil {
		return nil, failed(err)
	}
	for _, row := range rows {
		accounts[row.ID] = row.account()
	}
	return accounts, nil
}

// Credentials is an account with what proves its owner.
type Credentials struct {
	model.Account
	// PublicKey is spelled as the game does, and is empty after an admin has reset it.
	PublicKey string
	// RecoveryHash is empty for an account that was given no recovery code.
	RecoveryHash string
}

// Credentials is [Queries.AccountByName] with the account's secrets.
func (q Queries) Credentials(ctx context.Context, name string) (Credentials, error) {
	row, err := q.accountNamed(ctx, name, "a.public_key", "a.recovery_hash")
	return Credentials{Account: row.account(), PublicKey: row.PublicKey, RecoveryHash: row.RecoveryHash}, err
}

// AccountLike returns an account whose name equals name or looks like it, or NotFound.
// It passes over the account with the id except, which may be 0.
func (q Queries) AccountLike(ctx context.Context, name model.Name, except int64) (model.Account, error) {
	var row accountRow
	err := q.accounts(ctx).Where("(a.name_key = ? OR a.skeleton = ?) AND a.id != ?", name.Key, name.Skeleton, except).Take(&row).Error
	return row.account(), found(err, "no account is named like %s", name.Display)
}

// KeyInUse reports whether any account has that public key.
func (q Queries) KeyInUse(ctx context.Context, publicKey string) (bool, error) {
	id, err := q.number(ctx, "SELECT id FROM accounts WHERE public_key = ? UNION ALL "+
		"SELECT a.id FROM account_names n JOIN accounts a ON a.id = n.account_id WHERE n.public_key = ? LIMIT 1", publicKey, publicKey)
	return id != 0, err
}

// NewAccount is an account to be made.
type NewAccount struct {
	Name                    model.Name
	PublicKey, RecoveryHash string
	JoinedAt                time.Time
}

// AddAccounts makes accounts with consecutive ids, and returns the first.
// The caller has checked, in this transaction, that their names are free.
func (tx *Tx) AddAccounts(ctx context.Context, accounts ...NewAccount) (firstID int64, err error) {
	if firstID, err = tx.newIDs(ctx, "accounts", len(accounts)); err != nil {
		return 0, err
	}
	return firstID, tx.insertAccounts(ctx, firstID, accounts)
}

func (tx *Tx) insertAccounts(ctx context.Context, firstID int64, accounts []NewAccount) error {
	rows := tx.bulkInsert(ctx, "accounts", "id, name, name_key, skeleton, public_key, recovery_hash, joined_at, revision, "+
		"banned, banned_at, clan_id, clan_joined_at, key_revision", "")
	for i, a := range accounts {
		rows.add(firstID+int64(i), a.Name.Display, a.Name.Key, a.Name.Skeleton, a.PublicKey, a.RecoveryHash, a.JoinedAt.Unix(), tx.revision, false, 0, 0, 0, 0)
	}
	if err := rows.close(); err != nil {
		return err
	}
	if err := tx.releaseNames(ctx, "n.name_key IN (SELECT name_key FROM accounts WHERE id >= ?)", firstID); err != nil {
		return err
	}
	return tx.exec(ctx, bindAdmins)
}

// SetName stores an account's name, and its own key goes with it. The caller has checked, in this transaction, that the name is free.
func (tx *Tx) SetName(ctx context.Context, accountID int64, name model.Name) error {
	return failed(tx.db(ctx).Exec("UPDATE accounts SET name = ?, name_key = ?, skeleton = ?, revision = ? WHERE id = ?",
		name.Display, name.Key, name.Skeleton, tx.revision, accountID).Error)
}

// SetBanned bans an account or lifts its ban.
func (tx *Tx) SetBanned(ctx context.Context, accountID int64, banned bool, now time.Time) error {
	var bannedAt int64
	if banned {
		bannedAt = now.Unix()
	}
	return failed(tx.db(ctx).Exec("UPDATE accounts SET banned = ?, banned_at = ?, revision = ? WHERE id = ?", banned, bannedAt, tx.revision, accountID).Error)
}
