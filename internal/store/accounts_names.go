package store

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// manyAccounts is where reading a whole table of accounts' extras becomes cheaper than listing their ids.
const manyAccounts = 1000

// ofAccounts spells a condition that holds for the rows of those accounts, and perhaps for others too.
func ofAccounts(ids []int64) string {
	if len(ids) > manyAccounts {
		return "account_id > 0"
	}
	return "account_id" + in(ids)
}

// AccountName is a name that leads to an account, with the key that is filed under it.
//
// The game sends only the name that its key is filed under, and the challenge is made for one key.
// So each of an account's keys has a name of its own, and a key keeps its name when the account is renamed.
type AccountName struct {
	Name string
	// Former is set for a name that the account itself has had. It stays when its key is removed, until someone takes it.
	Former bool
	// PublicKey is empty if no key is filed under the name. KeyRevision is as in [Login].
	PublicKey   string
	KeyRevision int64
	// Since is when the name was added or given up, in Unix seconds. It is 0 for the account's own name.
	Since int64
}

// KeyID returns the id of the name's key, or 0 if it has none.
func (n AccountName) KeyID() model.KeyID { return model.NewKeyID(n.PublicKey, n.KeyRevision) }

// OtherNames returns the names of those accounts besides their own, oldest first, by account id.
func (q Queries) OtherNames(ctx context.Context, accountIDs []int64) (map[int64][]AccountName, error) {
	names := map[int64][]AccountName{}
	if len(accountIDs) == 0 {
		return names, nil
	}
	var (
		id int64
		n  AccountName
	)
	return names, q.each(ctx,
		"SELECT account_id, name, former, public_key, key_revision, since FROM account_names WHERE "+ofAccounts(accountIDs)+" ORDER BY since, name_key",
		[]any{&id, &n.Name, &n.Former, &n.PublicKey, &n.KeyRevision, &n.Since},
		func() error { names[id] = append(names[id], n); return nil })
}

// NamesOf returns an account's own name and then its others, or NotFound.
func (q Queries) NamesOf(ctx context.Context, accountID int64) ([]AccountName, error) {
	logins, err := q.LoginsByID(ctx, accountID)
	if err != nil {
		return nil, err
	}
	if len(logins) == 0 {
		return nil, model.Errorf(model.NotFound, "there is no account %d", accountID)
	}
	others, err := q.OtherNames(ctx, []int64{accountID})
	return slices.Insert(others[accountID], 0, logins[0].OwnName()), err
}

// EachHeldName visits every account's own name, and every other that a key is filed under. Visit must not use the store.
func (q Queries) EachHeldName(ctx context.Context, visit func(name, publicKey string)) error {
	var name, key string
	return q.each(ctx, "SELECT name, public_key FROM accounts UNION ALL "+
		"SELECT n.name, n.public_key FROM account_names n JOIN accounts a ON a.id = n.account_id WHERE n.public_key != ''",
		[]any{&name, &key}, func() error { visit(name, key); return nil })
}

// HoldsKey reports whether an account exists, is not banned, and has that key under one of its names.
func (q Queries) HoldsKey(ctx context.Context, accountID int64, key model.KeyID) (bool, error) {
	logins, err := q.LoginsByID(ctx, accountID)
	if err != nil || len(logins) == 0 || logins[0].Banned || key == 0 {
		return false, err
	}
	if logins[0].KeyID() == key {
		return true, nil
	}
	others, err := q.OtherNames(ctx, []int64{accountID})
	return slices.ContainsFunc(others[accountID], func(n AccountName) bool { return n.KeyID() == key }), err
}

// AccountByOtherName returns the account that a former name or a key's name leads to, or NotFound.
func (q Queries) AccountByOtherName(ctx context.Context, name string) (model.Account, error) {
	var row accountRow
	err := q.accounts(ctx).Joins("JOIN account_names n ON n.account_id = a.id").Where("n.name_key = ?", model.FoldName(name)).Take(&row).Error
	return row.account(), found(err, "there is no account named %s", name)
}

// KeyNameLike returns a name that equals name or looks like it, and that a key is filed under, or NotFound.
// It passes over accounts' own names, and all names of the account with the id except, which may be 0.
func (q Queries) KeyNameLike(ctx context.Context, name model.Name, except int64) (string, error) {
	var row struct{ Name string }
	err := q.db(ctx).Table("account_names n").Joins("JOIN accounts a ON a.id = n.account_id").Select("n.name").
		Where("(n.name_key = ? OR n.skeleton = ?) AND n.public_key != '' AND a.id != ?", name.Key, name.Skeleton, except).Take(&row).Error
	return row.Name, found(err, "no key is named like %s", name.Display)
}

// Rename gives an account a name that the caller has found free. Every key stays under the name that it has.
// before is the account's name until now.
func (tx *Tx) Rename(ctx context.Context, accountID int64, before, name model.Name, now time.Time) error {
	if before.Key == name.Key {
		return tx.SetName(ctx, accountID, name)
	}
	names, err := tx.NamesOf(ctx, accountID)
	if err != nil {
		return err
	}
	left, taken := names[0], AccountName{}
	if i := placeOfName(names, name.Key); i >= 0 {
		taken = names[i]
	}
	left.Former, left.Since = true, now.Unix()
	if err := tx.releaseName(ctx, name.Key); err != nil {
		return err
	}
	if err := tx.addName(ctx, accountID, before, left); err != nil {
		return err
	}
	if err := tx.setOwnKey(ctx, accountID, taken.PublicKey, taken.KeyRevision); err != nil {
		return err
	}
	return tx.SetName(ctx, accountID, name)
}

func placeOfName(names []AccountName, key string) int {
	return slices.IndexFunc(names, func(n AccountName) bool { return model.FoldName(n.Name) == key })
}

// AddKey files a key under the account's own name, or under another that the caller has found free.
// It returns Conflict if the account has a key under that name.
func (tx *Tx) AddKey(ctx context.Context, accountID int64, name model.Name, publicKey string, now time.Time) error {
	names, err := tx.NamesOf(ctx, accountID)
	if err != nil {
		return err
	}
	switch i := placeOfName(names, name.Key); {
	case i >= 0 && names[i].PublicKey != "":
		return model.Errorf(model.Conflict, "you have a key named %s already", names[i].Name)
	case i == 0:
		return tx.setOwnKey(ctx, accountID, publicKey, tx.revision)
	default:
		return tx.addName(ctx, accountID, name, AccountName{Former: i > 0, PublicKey: publicKey, KeyRevision: tx.revision, Since: now.Unix()})
	}
}

// RemoveKey ends the key that is filed under one of an account's names.
func (tx *Tx) RemoveKey(ctx context.Context, accountID int64, name AccountName, now time.Time) error {
	if name.PublicKey == "" {
		return nil
	}
	key := model.FoldName(name.Name)
	return tx.execAll(ctx,
		statement(tx.dialect.insertOnce()+"ended_keys (account_id, key_id, ended_at) VALUES (?, ?, ?)", accountID, int64(name.KeyID()), now.Unix()),
		statement("DELETE FROM account_names WHERE account_id = ? AND name_key = ? AND former = 0", accountID, key),
		statement("UPDATE account_names SET public_key = '' WHERE account_id = ? AND name_key = ?", accountID, key),
		statement("UPDATE accounts SET public_key = '' WHERE id = ? AND public_key = ?", accountID, name.PublicKey),
		tx.touchAccount(accountID))
}

// removeKeys ends all of an account's keys.
func (tx *Tx) removeKeys(ctx context.Context, accountID int64, now time.Time) error {
	names, err := tx.NamesOf(ctx, accountID)
	for _, name := range names {
		if err == nil {
			err = tx.RemoveKey(ctx, accountID, name, now)
		}
	}
	return err
}

// MoveNames makes all names of one account lead to another, with their keys. The caller then deletes or renames the first.
func (tx *Tx) MoveNames(ctx context.Context, from, into int64, now time.Time) error {
	return tx.execAll(ctx,
		statement(tx.dialect.insertOnce()+"account_names (name_key, name, skeleton, account_id, former, public_key, key_revision, since) "+
			"SELECT name_key, name, skeleton, id, 1, public_key, key_revision, ? FROM accounts WHERE id = ?", now.Unix(), from),
		statement("UPDATE account_names SET account_id = ? WHERE account_id = ?", into, from),
		statement("UPDATE accounts SET public_key = '' WHERE id = ?", from),
		tx.touchAccount(from), tx.touchAccount(into))
}

func (tx *Tx) setOwnKey(ctx context.Context, accountID int64, publicKey string, keyRevision int64) error {
	return failed(tx.db(ctx).Exec("UPDATE accounts SET public_key = ?, key_revision = ?, revision = ? WHERE id = ?",
		publicKey, keyRevision, tx.revision, accountID).Error)
}

func (tx *Tx) addName(ctx context.Context, accountID int64, name model.Name, n AccountName) error {
	if err := tx.releaseName(ctx, name.Key); err != nil {
		return err
	}
	return tx.execAll(ctx,
		statement("INSERT INTO account_names (name_key, name, skeleton, account_id, former, public_key, key_revision, since) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			name.Key, name.Display, name.Skeleton, accountID, n.Former, n.PublicKey, n.KeyRevision, n.Since),
		tx.touchAccount(accountID))
}

// releaseName stops a name from leading to the account that once had it.
func (tx *Tx) releaseName(ctx context.Context, key string) error {
	return tx.releaseNames(ctx, "n.name_key = ?", key)
}

// releaseNames is [Tx.releaseName] for the rows n of account_names that meet a condition.
func (tx *Tx) releaseNames(ctx context.Context, condition string, args ...any) error {
	var rows []struct {
		NameKey   string
		AccountID int64
	}
	if err := tx.db(ctx).Table("account_names n").Select("n.name_key, n.account_id").Where(condition, args...).Find(&rows).Error; err != nil {
		return failed(err)
	}
	for _, row := range rows {
		if err := tx.execAll(ctx, statement("DELETE FROM account_names WHERE name_key = ?", row.NameKey), tx.touchAccount(row.AccountID)); err != nil {
			return err
		}
	}
	return nil
}

// touchAccount has every directory read an account again.
func (tx *Tx) touchAccount(id int64) sqlStatement {
	return statement("UPDATE accounts SET revision = ? WHERE id = ?", tx.revision, id)
}
