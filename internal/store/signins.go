package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Proof names the keys that someone has passed: an account's everyday key, an admin key, or both.
type Proof struct {
	AccountID  int64
	KeyID      model.KeyID
	DomainHash string
}

// SetSignInCode stores a code in place of any other for the same account and admin key. It also clears expired codes.
func (tx *Tx) SetSignInCode(ctx context.Context, codeHash string, p Proof, now time.Time, life time.Duration) error {
	err := tx.db(ctx).Exec("DELETE FROM sign_in_codes WHERE ends_at <= ? OR account_id = ? AND domain_hash = ?", now.Unix(), p.AccountID, p.DomainHash).Error
	if err != nil {
		return failed(err)
	}
	return failed(tx.db(ctx).Exec("INSERT INTO sign_in_codes (code_hash, account_id, key_id, domain_hash, ends_at) VALUES (?, ?, ?, ?, ?)",
		codeHash, p.AccountID, int64(p.KeyID), p.DomainHash, now.Add(life).Unix()).Error)
}

// SignInCode returns what an unexpired code stands for, or NotFound.
func (q Queries) SignInCode(ctx context.Context, codeHash string, now time.Time) (p Proof, err error) {
	err = q.db(ctx).Table("sign_in_codes").Where("code_hash = ? AND ends_at > ?", codeHash, now.Unix()).Take(&p).Error
	return p, found(err, "there is no such code")
}

// DeleteSignInCode uses a code up.
func (tx *Tx) DeleteSignInCode(ctx context.Context, codeHash string) error {
	return failed(tx.db(ctx).Exec("DELETE FROM sign_in_codes WHERE code_hash = ?", codeHash).Error)
}

// SignIn is a row of sign_ins. Its times are in Unix seconds. One that is ended early has an EndsAt
// of 0 and stays, so that signing out does not keep the player from hearing of it.
type SignIn struct {
	ID         int64 `gorm:"autoIncrement:false"`
	CookieHash string
	Proof
	Browser         string
	BeganAt, EndsAt int64
	// ToldAt is when the game first told the player of it, or 0.
	ToldAt int64
	// RecoveryHash is of the recovery code that was typed, which counts until OwnerUntil.
	RecoveryHash string
	OwnerUntil   int64
}

// Public returns what may be shown of the sign-in.
func (s SignIn) Public() model.SignIn {
	return model.SignIn{ID: s.ID, Staff: s.DomainHash != "", Browser: s.Browser, BeganAt: time.Unix(s.BeganAt, 0).UTC(), EndsAt: time.Unix(s.EndsAt, 0).UTC()}
}

// AddSignIn stores a sign-in under a new id. It deletes all that began before forget,
// and all but the newest few of the same account and admin key.
func (tx *Tx) AddSignIn(ctx context.Context, s SignIn, forget time.Time, few int) (err error) {
	if s.ID, err = tx.newIDs(ctx, "sign_ins", 1); err != nil {
		return err
	}
	if err := tx.db(ctx).Table("sign_ins").Create(&s).Error; err != nil {
		return failed(err)
	}
	surplus, err := tx.number(ctx, "SELECT id FROM sign_ins WHERE account_id = ? AND domain_hash = ? ORDER BY id DESC LIMIT 1 OFFSET ?", s.AccountID, s.DomainHash, few)
	if err != nil {
		return err
	}
	return failed(tx.db(ctx).Exec("DELETE FROM sign_ins WHERE began_at < ? OR account_id = ? AND domain_hash = ? AND id <= ?",
		forget.Unix(), s.AccountID, s.DomainHash, surplus).Error)
}

// SignInByCookie returns the sign-in with that cookie, or NotFound if there is none or it has ended.
func (q Queries) SignInByCookie(ctx context.Context, cookieHash string, now time.Time) (s SignIn, err error) {
	err = q.db(ctx).Table("sign_ins").Where("cookie_hash = ? AND ends_at > ?", cookieHash, now.Unix()).Take(&s).Error
	return s, found(err, "you are not signed in")
}

// signInsWithin starts a query for the sign-ins that a proof reaches. An everyday key reaches none that an admin key began.
func (q Queries) signInsWithin(ctx context.Context, p Proof) *gorm.DB {
	db := q.db(ctx).Table("sign_ins")
	if p.DomainHash == "" {
		return db.Where("account_id = ? AND domain_hash = ?", p.AccountID, "")
	}
	return db.Where("(account_id = ? AND account_id != 0 OR domain_hash = ?)", p.AccountID, p.DomainHash)
}

// SignIns returns the sign-ins that a proof reaches, ended or not, newest first.
func (q Queries) SignIns(ctx context.Context, p Proof) (all []SignIn, err error) {
	err = q.signInsWithin(ctx, p).Order("id DESC").Find(&all).Error
	return all, failed(err)
}

// EndSignIn ends the sign-in with that id, if the proof reaches it.
func (tx *Tx) EndSignIn(ctx context.Context, p Proof, id int64) error {
	return failed(tx.signInsWithin(ctx, p).Where("id = ?", id).Update("ends_at", 0).Error)
}

// EndSignInsWithin ends every sign-in that a proof reaches, and the unused codes that would begin one.
func (tx *Tx) EndSignInsWithin(ctx context.Context, p Proof) error {
	if err := tx.signInsWithin(ctx, p).Update("ends_at", 0).Error; err != nil {
		return failed(err)
	}
	return failed(tx.db(ctx).Exec("DELETE FROM sign_in_codes WHERE account_id = ? AND domain_hash IN (?, ?)", p.AccountID, "", p.DomainHash).Error)
}

// EndSignIns deletes all of an account's sign-ins and codes, so that lifting a ban does not bring them back.
func (tx *Tx) EndSignIns(ctx context.Context, accountID int64) error {
	if err := tx.db(ctx).Exec("DELETE FROM sign_ins WHERE account_id = ?", accountID).Error; err != nil {
		return failed(err)
	}
	return failed(tx.db(ctx).Exec("DELETE FROM sign_in_codes WHERE account_id = ?", accountID).Error)
}

// SetSignInOwner notes that a recovery code was typed in a sign-in.
func (tx *Tx) SetSignInOwner(ctx context.Context, id int64, recoveryHash string, until time.Time) error {
	return failed(tx.db(ctx).Exec("UPDATE sign_ins SET recovery_hash = ?, owner_until = ? WHERE id = ?", recoveryHash, until.Unix(), id).Error)
}

// SetSignInsTold notes that the game has told of those sign-ins.
func (tx *Tx) SetSignInsTold(ctx context.Context, ids []int64, now time.Time) error {
	return failed(tx.db(ctx).Exec("UPDATE sign_ins SET told_at = ? WHERE id"+in(ids), now.Unix()).Error)
}

// RecoveryHash returns the hash of an account's recovery code, or "" if there is none.
func (q Queries) RecoveryHash(ctx context.Context, accountID int64) (hash string, err error) {
	err = q.db(ctx).Raw("SELECT recovery_hash FROM accounts WHERE id = ?", accountID).Scan(&hash).Error
	return hash, failed(err)
}

// SetRecoveryHash replaces an account's recovery code.
func (tx *Tx) SetRecoveryHash(ctx context.Context, accountID int64, hash string) error {
	return failed(tx.db(ctx).Exec("UPDATE accounts SET recovery_hash = ? WHERE id = ?", hash, accountID).Error)
}

// EverydaySignInsSince returns those accounts' sign-ins by an everyday key, ended or not, that began after a time. The newest is first.
func (q Queries) EverydaySignInsSince(ctx context.Context, accountIDs []int64, since time.Time) (recent []SignIn, err error) {
	err = q.db(ctx).Table("sign_ins").Where("account_id"+in(accountIDs)+" AND domain_hash = ? AND began_at > ?", "", since.Unix()).Order("id DESC").Find(&recent).Error
	return recent, failed(err)
}
