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
	// PublicKey is the key under Name, spelled as the game does, or empty. See [AccountName] for the others.
	PublicKey string
	// KeyRevision is the revision at which PublicKey was set, or 0 for the account's first key.
	KeyRevision int64
	Banned      bool
	// BannedAt is in Unix seconds. It is 0 for a ban that was made in SQL or before schema 6.
	BannedAt int64
}

// OwnName returns the account's own name with its key.
func (l Login) OwnName() AccountName {
	return AccountName{Name: l.Name, PublicKey: l.PublicKey, KeyRevision: l.KeyRevision}
}

// KeyID returns the id of the key under the account's own name, or 0 if there is none.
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
	return keys, q.each(ctx, "SELECT account_id, key_id, ended_at FROM ended_keys WHERE "+ofAccounts(accountIDs),
		[]any{&accountID, &keyID, &endedAt}, func() error {
			keys[accountID] = append(keys[accountID], model.EndedKey{ID: model.KeyID(keyID), EndedAt: time.Unix(endedAt, 0).UTC()})
			return nil
		})
}

// SetKey ends all of an account's keys, and gives it a new recovery code and, unless it is empty,
// a key under its own name. It returns that key's id.
func (tx *Tx) SetKey(ctx context.Context, accountID int64, publicKey, recoveryHash string, now time.Time) (model.KeyID, error) {
	if err := tx.removeKeys(ctx, accountID, now); err != nil {
		return 0, err
	}
	if err := tx.setOwnKey(ctx, accountID, publicKey, tx.revision); err != nil {
		return 0, err
	}
	return model.NewKeyID(publicKey, tx.revision), tx.SetRecoveryHash(ctx, accountID, recoveryHash)
}
