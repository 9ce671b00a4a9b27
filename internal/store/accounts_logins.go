package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Login is what it takes to authenticate an account.
type Login struct {
	ID   int64
	Name string
	// NameKey is the folded Name, unless a host has changed only one of the two in SQL.
	NameKey string
	// PublicKey is spelled as the game does, and is empty after an admin has reset it.
	PublicKey string
	// KeyRevision is the revision at which PublicKey was set, or 0 for the account's first key.
	KeyRevision int64
	Banned      bool
	// BannedAt is in Unix seconds. It is 0 for a ban that was made in SQL or before schema 6.
	BannedAt int64
}

// KeyID returns the id of the account's key, or 0 if it has none.
func (l Login) KeyID() model.KeyID { return model.NewKeyID(l.PublicKey, l.KeyRevision) }

// EachLogin calls visit for each account that was made, or whose Login changed, after a revision.
// Visit must not use the store.
func (q Queries) EachLogin(ctx context.Context, afterRevision int64, visit func(Login)) error {
	return q.eachLogin(ctx, fmt.Sprint("revision > ", afterRevision), visit)
}

// LoginsAfter returns up to limit accounts with a higher id than afterID, by rising id.
func (q Queries) LoginsAfter(ctx context.Context, afterID int64, limit int) (logins []Login, err error) {
	err = q.eachLogin(ctx, fmt.Sprintf("id > %d ORDER BY id LIMIT %d", afterID, limit), func(l Login) { logins = append(logins, l) })
	return logins, err
}

// LoginsByID returns those of the accounts that exist, in no order.
func (q Queries) LoginsByID(ctx context.Context, ids ...int64) (logins []Login, err error) {
	err = q.eachLogin(ctx, "id"+in(ids), func(l Login) { logins = append(logins, l) })
	return logins, err
}

func (q Queries) eachLogin(ctx context.Context, where string, visit func(Login)) error {
	var l Login
	return q.each(ctx, "SELECT id, name, name_key, public_key, key_revision, banned, banned_at FROM accounts WHERE "+where,
		[]any{&l.ID, &l.Name, &l.NameKey, &l.PublicKey, &l.KeyRevision, &l.Banned, &l.BannedAt},
		func() error { visit(l); return nil })
}

// EndedKeys returns the keys that those accounts no longer have, by account id.
func (q Queries) EndedKeys(ctx context.Context, accountIDs []int64) (map[int64][]model.EndedKey, error) {
	keys := map[int64][]model.EndedKey{}
	if len(accountIDs) == 0 {
		return keys, nil
	}
	var accountID, keyID, endedAt int64
	return keys, q.each(ctx, "SELECT account_id, key_id, ended_at FROM ended_keys WHERE account_id"+in(accountIDs),
		[]any{&accountID, &keyID, &endedAt}, func() error {
			keys[accountID] = append(keys[accountID], model.EndedKey{ID: model.KeyID(keyID), EndedAt: time.Unix(endedAt, 0).UTC()})
			return nil
		})
}

// SetKey ends an account's key, and gives it another, which may be empty, and a new recovery code.
// It returns the new key's id.
func (tx *Tx) SetKey(ctx context.Context, accountID int64, publicKey, recoveryHash string, now time.Time) (model.KeyID, error) {
	before, err := tx.LoginsByID(ctx, accountID)
	if err != nil {
		return 0, err
	}
	if len(before) == 0 {
		return 0, model.Errorf(model.NotFound, "there is no account %d", accountID)
	}
	if ended := before[0].KeyID(); ended != 0 {
		err := tx.db(ctx).Exec(tx.dialect.insertOnce()+"ended_keys (account_id, key_id, ended_at) VALUES (?, ?, ?)",
			accountID, int64(ended), now.Unix()).Error
		if err != nil {
			return 0, failed(err)
		}
	}
	err = tx.db(ctx).Exec("UPDATE accounts SET public_key = ?, recovery_hash = ?, key_revision = ?, revision = ? WHERE id = ?",
		publicKey, recoveryHash, tx.revision, tx.revision, accountID).Error
	return model.NewKeyID(publicKey, tx.revision), failed(err)
}
