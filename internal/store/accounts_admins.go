package store

import (
	"context"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Admin is an admin's second key. It belongs to an account. For a name that is not registered yet,
// AccountID is 0 until [Tx.AddAccounts] makes an account of that name.
type Admin struct {
	AccountID int64
	// Name and Banned are the account's. Name is stored here only while there is no account.
	Name   string
	Banned bool
	Office model.Office

	DomainHash, PublicKey string
}

// bindAdmins gives each admin key that waits for a name to the account that now has that name.
const bindAdmins = `UPDATE admin_keys
	SET account_id = (SELECT id FROM accounts WHERE name_key = admin_keys.pending_key), pending_name = '', pending_key = ''
	WHERE account_id = 0 AND EXISTS (SELECT 1 FROM accounts WHERE name_key = admin_keys.pending_key)`

// admins starts a query for admin keys k. It leaves out those whose account has been deleted.
func (q Queries) admins(ctx context.Context) *gorm.DB {
	return q.db(ctx).Table("admin_keys k").Joins("LEFT JOIN accounts a ON a.id = k.account_id").
		Select("k.account_id, COALESCE(a.name, k.pending_name) AS name, COALESCE(a.banned, 0) AS banned, k.office, k.domain_hash, k.public_key").
		Where("k.account_id = 0 OR a.id IS NOT NULL")
}

// Admins returns every admin, in a fixed order.
func (q Queries) Admins(ctx context.Context) ([]Admin, error) {
	var admins []Admin
	err := q.admins(ctx).Order("k.domain_hash").Find(&admins).Error
	return admins, failed(err)
}

// AdminByName returns the admin who has that name now, ignoring case, or NotFound.
func (q Queries) AdminByName(ctx context.Context, name string) (Admin, error) {
	var admin Admin
	err := q.admins(ctx).Where("COALESCE(a.name_key, k.pending_key) = ?", model.FoldName(name)).Take(&admin).Error
	return admin, found(err, "%s is not an admin, a moderator or an organiser", name)
}

// AdminByDomain returns the admin whose private domain has that hash, or NotFound.
func (q Queries) AdminByDomain(ctx context.Context, domainHash string) (Admin, error) {
	var admin Admin
	err := q.admins(ctx).Where("k.domain_hash = ?", domainHash).Take(&admin).Error
	return admin, found(err, "that is not an admin's key")
}

// SetAdmin stores an admin's key, in place of any earlier one.
func (tx *Tx) SetAdmin(ctx context.Context, a Admin) error {
	if err := tx.DeleteAdmin(ctx, a); err != nil {
		return err
	}
	return failed(tx.db(ctx).Exec("INSERT INTO admin_keys (domain_hash, public_key, account_id, pending_name, pending_key, office) VALUES (?, ?, ?, ?, ?, ?)",
		a.DomainHash, a.PublicKey, a.AccountID, a.pendingName(), model.FoldName(a.pendingName()), int64(a.Office)).Error)
}

// DeleteAdmin removes the key of a's account, or of its name if it has no account.
func (tx *Tx) DeleteAdmin(ctx context.Context, a Admin) error {
	return failed(tx.db(ctx).Exec("DELETE FROM admin_keys WHERE account_id = ? AND pending_key = ?",
		a.AccountID, model.FoldName(a.pendingName())).Error)
}

func (a Admin) pendingName() string {
	if a.AccountID != 0 {
		return ""
	}
	return a.Name
}
